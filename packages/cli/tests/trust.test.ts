import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, it } from 'vitest'
import { CODEX_HOOKS, hooks, profile, project, SETTINGS, trustedProject } from './fixtures.ts'

const GUARDED = { [SETTINGS]: hooks('PreToolUse', './guard.sh'), 'guard.sh': '#!/bin/sh\n' }
const typing = (text: string) => ({ isTTY: true, stdin: Object.assign(Readable.from([text]), { isTTY: true }) })

describe('trust', () => {
  it('trusts what it printed when there is no terminal, until untrust', async () => {
    const { cli, states } = project(GUARDED)
    expect(await cli('trust')).toMatchObject({ code: 0, stdout: expect.stringContaining('+ PreToolUse: ./guard.sh') })
    expect(await states()).toEqual(['active'])
    await cli('untrust')
    expect(await states()).toEqual(['held'])
  })

  it.each([
    ['trust', 'y\n', 0, 'active'],
    ['trust', '\n', 1, 'held'],
    ['trust --yes', '', 0, 'active'],
    ['trust --dry-run', 'y\n', 0, 'held'],
  ])('on a terminal, `%s` answered %j exits %i and leaves the hook %s', async (argv, answer, code, state) => {
    const { cli, states } = project(GUARDED)
    expect([(await cli(argv, typing(answer))).code, await states()]).toEqual([code, [state]])
  })

  it('shows what changed', async () => {
    const { cli, write } = await trustedProject(GUARDED)
    write({ 'guard.sh': '#!/bin/sh\nexit 0\n' })
    expect((await cli('trust')).stdout).toContain('~ script changed: guard.sh')
  })

  it("takes in the user's own Codex hooks, which untrust --user holds again", async () => {
    const { cli, states } = await trustedProject({ ...GUARDED, [`~/${CODEX_HOOKS}`]: hooks('Stop', 'true') })
    expect(await states()).toEqual(['active', 'active'])
    await cli('untrust --user')
    expect(await states()).toEqual(['active', 'held'])
  })

  it('includes a skill from outside the usual folders', async () => {
    const { json } = project({ 'tools/SKILL.md': `---\n${JSON.stringify(hooks('Stop', 'exit 2'))}\n---\n` })
    expect(await json('trust --skill tools/SKILL.md')).toMatchObject({ reviews: [{ trusted: true }] })
    expect(await json('run Stop --skill tools/SKILL.md')).toMatchObject({ verdict: 'block' })
  })

  it.each(['{', '{"version":99}'])('leaves a store that holds %s as it is', async (content) => {
    const { cli, pathOf } = await trustedProject(GUARDED)
    const store = pathOf('~/.dsh/hookbridge/trust')
    const files = () =>
      readdirSync(store, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.json'))
    for (const file of files()) writeFileSync(join(store, file), content)
    const refusal = { code: 1, stderr: expect.stringMatching(/damaged|newer/) }
    expect([await cli('trust'), await cli('untrust'), await cli('list')]).toMatchObject([refusal, refusal, refusal])
    expect(files().map((file) => readFileSync(join(store, file), 'utf8'))).toEqual([content])
  })
})

describe('disable', () => {
  it('switches a hook off by the start of its id, until enable', async () => {
    const { cli, json, states } = await trustedProject(GUARDED)
    const id = (await json('list')).hooks[0].id.slice(0, 4)
    await cli(`disable ${id}`)
    expect(await states()).toEqual(['disabled'])
    await cli(`enable ${id}`)
    expect(await states()).toEqual(['active'])
  })

  it('refuses a managed hook', async () => {
    const { cli, json, write, pathOf } = project({ '~/managed/managed-settings.json': hooks('Stop', 'true') })
    write(
      profile(
        'web',
        ['dsh-hookbridge'],
        JSON.stringify([{ id: 'hookbridge', config: { managedDir: pathOf('~/managed') } }]),
      ),
    )
    const [{ id }] = (await json('list --profile web')).hooks
    expect(await cli(`disable ${id} --profile web`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('managed'),
    })
  })
})
