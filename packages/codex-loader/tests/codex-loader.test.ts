import { describe, expect, it } from 'vitest'
import { hooksFile, layOut } from '../../hook-protocol/tests/fixtures.ts'
import { codexSource as source } from '../src/index.ts'

const CONFIG = 'home/.codex/config.toml'
const toml = (command: string) => `[[hooks.Stop]]\n\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "${command}"\n`

async function load({ env, managedDir, path }: ReturnType<typeof layOut>) {
  const reading = await source.read(source.locate(path('project'), { env }), { env, managedDir })
  const { hooks } = source.combine(reading.layers)
  return { reading, hooks, running: hooks.filter((hook) => !hook.switchedOff).map(({ declared }) => declared.command) }
}

describe('the Codex loader', () => {
  it('runs the newest cached copy of an enabled plugin, unless its handler is disabled', async () => {
    const cache = 'home/.codex/plugins/cache/shop/kit'
    const folder = layOut({
      [CONFIG]:
        '[plugins."kit@shop"]\nenabled = true\n[hooks.state."kit@shop:hooks/hooks.json:stop:0:1"]\nenabled = false\n',
      [`${cache}/1.9.0/hooks/hooks.json`]: hooksFile('Stop', 'old'),
      [`${cache}/1.10.0/hooks/hooks.json`]: hooksFile('Stop', 'new', 'off'),
    })
    expect((await load(folder)).running).toEqual(['new'])
  })

  it('runs managed hooks first, needs no approval for them, and can be held to them', async () => {
    const folder = layOut({ [CONFIG]: toml('user'), 'managed/requirements.toml': toml('managed') })
    expect((await load(folder)).hooks.map((hook) => [hook.declared.command, hook.approvedAtHome])).toEqual([
      ['managed', undefined],
      ['user', false],
    ])
    folder.write({ 'managed/requirements.toml': `allow_managed_hooks_only = true\n${toml('managed')}` })
    expect((await load(folder)).running).toEqual(['managed'])
  })

  it("ignores a project's hooks.state", async () => {
    const state = '[hooks.state."{{root}}/home/.codex/config.toml:stop:0:0"]\nenabled = false\n'
    expect((await load(layOut({ [CONFIG]: toml('user'), 'project/.codex/config.toml': state }))).running).toEqual([
      'user',
    ])
  })

  it.for([
    ['[hooks.Stop]\ncommand = "x"\n', 'hooks.Stop must be a list of groups'],
    ['[hooks]\npre_tool_use = "x"\n', 'hooks.pre_tool_use is not a Codex event'],
    ['a = 1\nb = = 2\n', 'not valid TOML'],
    [`${toml('x')}timeout = 1.5\n`, 'timeout must be a whole number of seconds, got 1.5'],
  ])('names the cause for %j', async ([content = '', cause = '']) => {
    expect((await load(layOut({ [CONFIG]: content }))).reading.diagnostics).toMatchObject([
      { message: expect.stringContaining(cause) },
    ])
  })

  it('reads TOML with a byte order mark, CRLF and a huge number, and finds the line of a hook', async () => {
    const content = `\uFEFFlimit = 9007199254740993\n${toml('a')}${toml('b')}extra = 9007199254740993\n`.replaceAll(
      '\n',
      '\r\n',
    )
    const { hooks } = await load(layOut({ [CONFIG]: content }))
    expect(await Promise.all(hooks.map(({ origin, path }) => source.lineOf(origin.file, path)))).toEqual([4, 9])
  })
})
