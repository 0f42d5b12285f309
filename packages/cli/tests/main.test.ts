import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import stringWidth from 'string-width'
import { describe, expect, it } from 'vitest'
import { COMMANDS } from '../src/command-table.ts'
import { CODEX_HOOKS, hooks, profile, project, SETTINGS } from './fixtures.ts'

describe('the command line', () => {
  it.each(Object.keys(COMMANDS))('gives %s help with an example', async (name) => {
    const { code, stdout } = await project().cli([name, '--help'])
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Examples:\n  hookbridge ${name}`)])
  })

  it.each([
    ['lsit', 'Did you mean list?'],
    ['list --jsno', 'Did you mean --json?'],
    ['list extra', 'does not take "extra"'],
    ['list --dialect claude', 'claude-code, codex'],
    ['list --cwd', 'needs a value'],
    ['list --cwd nowhere', 'is not a folder'],
    ['list --profile web', 'no DSH profile'],
    ['disable', 'needs ID'],
    ['log --since yesterday', 'an age such as'],
  ])('exits 2 on `%s`, and says what is wrong', async (argv, said) => {
    expect(await project().cli(argv)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(said) })
  })

  it('gives an error as JSON to a script that asked for JSON', async () => {
    expect(await project().json('disable beef')).toEqual({ code: 1, error: 'No hook here has the id "beef".' })
  })

  it('colours only on a terminal, and not under NO_COLOR', async () => {
    const { cli, env } = project({ [SETTINGS]: hooks('Stop', 'true') })
    const runs = [{}, { isTTY: true }, { isTTY: true, env: { ...env, NO_COLOR: '1' } }].map((io) => cli('list', io))
    expect((await Promise.all(runs)).map(({ stdout }) => stdout.includes('\x1B['))).toEqual([false, true, false])
  })

  it.each(['list', 'list --json', 'trust', 'run Stop'])('prints no escape and no secret in `%s`', async (argv) => {
    const files = { [`~/${SETTINGS}`]: hooks('Stop', 'echo "\x1B[2J\u202E $MY_TOKEN" hunter2-hunter2') }
    const { cli } = project(
      { ...files, [SETTINGS]: files[`~/${SETTINGS}`] ?? {} },
      { env: { MY_TOKEN: 'hunter2-hunter2' } },
    )
    const { stdout } = await cli(argv)
    expect(stdout).toContain('[MY_TOKEN]')
    expect(['\x1B', '\u202E', 'hunter2'].filter((text) => stdout.includes(text))).toEqual([])
  })
})

describe('list', () => {
  it('gives each hook its state, file and line, and writes nothing', async () => {
    const { json, pathOf } = project({
      [`~/${SETTINGS}`]: {
        hooks: { ...hooks('Stop', ['true', 'true']).hooks, ...hooks('TeammateIdle', 'true').hooks },
      },
      [CODEX_HOOKS]: hooks('Stop', 'true'),
    })
    const { hooks: listed } = await json('list')
    expect(listed.map(({ state }: { state: string }) => state).sort()).toEqual([
      'active',
      'duplicate',
      'held',
      'unsupported',
    ])
    expect(listed[0]).toMatchObject({ file: pathOf(`~/${SETTINGS}`), line: 6 })
    expect(existsSync(pathOf('~/.dsh'))).toBe(false)
  })

  it('keeps columns aligned with Chinese text', async () => {
    const groups = ['工具|Bash', 'Read'].map((matcher) => hooks('PreToolUse', 'marker', { matcher }).hooks.PreToolUse)
    const { stdout } = await project({ [SETTINGS]: { hooks: { PreToolUse: groups.flat() } } }).cli('list')
    const widths = stdout.split('\n').flatMap((line) => (line.endsWith('marker') ? stringWidth(line) : []))
    expect(widths).toEqual([widths[0], widths[0]])
  })

  it('exits 1 on a commented settings file, with its line and column', async () => {
    const { code, stderr } = await project({ [SETTINGS]: '{\n  // mine\n}' }).cli('list')
    expect([code, stderr]).toEqual([1, expect.stringContaining('.claude/settings.json:2:3: not valid JSON')])
  })

  const SKILL = '---\nhooks:\n  Stop:\n    - hooks:\n        - { type: command, command: "true" }\n---\nText\n'
  it.each(['\n', '\r\n', '\r'])('reads a skill whose lines end in %j', async (end) => {
    const { json } = project({ '.claude/skills/a/SKILL.md': SKILL.replaceAll('\n', end) })
    expect((await json('list')).hooks).toMatchObject([{ command: 'true', line: 5 }])
  })

  it('names a skill whose frontmatter is never closed', async () => {
    const { cli } = project({ '.claude/skills/a/SKILL.md': SKILL.replace('---\nText', 'Text') })
    expect((await cli('list')).stderr).toContain('no closing ---')
  })
})

describe('--profile', () => {
  const BOTH = { [SETTINGS]: hooks('Stop', 'true'), [CODEX_HOOKS]: hooks('Stop', 'true') }
  const statesUnder = (files: object) => project({ ...BOTH, ...files }).states(' --profile web')

  it('leaves out a dialect that is not mounted', async () => {
    expect(await statesUnder(profile('web', ['@dsh-hookbridge/bridge-codex']))).toEqual(['held'])
  })

  it("lets a single bridge outrank the all-in-one, and the home's patch the profile's", async () => {
    const files = profile(
      'web',
      ['dsh-hookbridge', '@dsh-hookbridge/bridge-codex'],
      '- {id: hookbridge, config: {trust: user}}',
    )
    const everywhere = { '~/.dsh/cordis.patch.yml': '- {id: hookbridge, config: {trust: all}}' }
    expect(await statesUnder({ ...files, ...everywhere })).toEqual(['active', 'held'])
  })

  it('knows a bridge by the path of its entry file', async () => {
    const name = join(import.meta.dirname, '../../bridge-codex/lib/index.js')
    const patch = JSON.stringify([{ insert: [{ id: 'mine', name, config: { trust: 'all' } }] }])
    expect(await statesUnder(profile('web', [], patch))).toEqual(['active'])
  })

  it('never evaluates a !!js value, and says that it is left out', async () => {
    const patch = `- id: hookbridge\n  config:\n    trust: !!js "'all'"\n`
    const { json } = project({ ...BOTH, ...profile('web', ['dsh-hookbridge'], patch) })
    expect(await json('list --profile web')).toMatchObject({
      hooks: [{ state: 'held' }, { state: 'held' }],
      faults: [{ severity: 'warning', message: expect.stringContaining('!!js') }],
    })
  })
})

const BIN = join(import.meta.dirname, '../lib/bin.js')

describe.runIf(existsSync(BIN))('the built command', () => {
  it('runs a hook, and stays quiet when its reader leaves', async () => {
    const many = Array.from({ length: 2000 }, (_, index) => `echo ${index}`)
    const config = { hooks: { ...hooks('Stop', 'exit 2').hooks, ...hooks('SessionEnd', many).hooks } }
    const { cwd, env } = project({ [`~/${SETTINGS}`]: config })
    const script = '"$0" "$1" list | head -n 1; "$0" "$1" run Stop | grep Verdict'
    const printed = await promisify(execFile)('sh', ['-c', script, process.execPath, BIN], { cwd, env })
    expect(printed).toEqual({ stdout: 'Stop\nVerdict: block\n', stderr: '' })
  })
})
