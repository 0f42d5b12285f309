import { globSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { codex, trustHash } from '@dsh-hookbridge/dialect-codex'
import { describe, expect, it } from 'vitest'
import { hookFor, hooksFile, worktreeAt } from '../../hook-protocol/tests/fixtures.ts'
import { reviewLines } from '../src/index.ts'
import { workplace } from './sessions.ts'

const SETTINGS = 'project/.claude/settings.json'
const USER = 'home/.claude/settings.json'
const pre = (...commands: string[]) => hooksFile('PreToolUse', ...commands)
const QUIET = '#!/bin/sh\nexit 0\n'
const GUARD = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'
const guarded = (folder = 'project') => ({
  [`${folder}/.claude/settings.json`]: pre(GUARD),
  [`${folder}/.claude/hooks/guard.sh`]: QUIET,
})
const trustedInClaudeCode = {
  'home/.claude.json': { projects: { '{{root}}/project': { hasTrustDialogAccepted: true } } },
}

async function trusted(files: Parameters<typeof workplace>[0]) {
  const place = workplace(files)
  const first = await place.open()
  await first.trust()
  return { ...place, ...first }
}

describe('a project that is not trusted', () => {
  it("counts for nothing: not its env, its off switch or its word on the user's plugins", async () => {
    const { open } = workplace({
      [USER]: pre('user'),
      [SETTINGS]: { ...pre('project'), env: { A: '1' }, disableAllHooks: true, allowedHttpHookUrls: ['*'] },
    })
    const { active, held, session } = await open()
    expect([active(), held(), session.sets[0]?.lineup.env, session.sets[0]?.lineup.allowlists]).toEqual([
      ['user'],
      ['project'],
      {},
      {},
    ])
  })

  it('is never run, or asked about, under trust: "user"', async () => {
    const { active, session } = await (await trusted({ [SETTINGS]: pre('project') })).open('project', { trust: 'user' })
    expect([active(), session.reviews]).toEqual([[], []])
  })

  it('is trusted as it was shown, not as it is when the answer comes', async () => {
    const { open, write } = workplace({ [SETTINGS]: pre('shown') })
    const { trust, active, held } = await open()
    write({ [SETTINGS]: pre('swapped') })
    await trust()
    expect([active(), held()]).toEqual([['shown'], ['swapped']])
  })
})

describe('trust does not nag', () => {
  it('about data that hooks write, or keys that are not ours', async () => {
    const { write, open } = await trusted(guarded())
    write({
      'project/.claude/hooks/run.log': 'x',
      'project/.claude/hooks/state.json': '{}',
      'project/.claude/hooks/last-run': '12',
      'project/.claude/hooks/__pycache__/a.pyc': 'x',
      'project/.claude/settings.local.json': { permissions: { allow: ['Bash'] } },
      [SETTINGS]: JSON.stringify({ model: 'other', ...pre(GUARD) }),
    })
    const { session, call } = await open()
    expect([session.reviews, (await call()).decision]).toEqual([[], undefined])
  })

  it('in a worktree, or on going back to a branch', async () => {
    const { write, open } = await trusted({ ...guarded(), ...guarded('tree'), ...worktreeAt('tree') })
    expect((await open('tree')).session.reviews).toEqual([])
    write({ [SETTINGS]: pre('other branch') })
    await (await open()).trust()
    write(guarded())
    expect((await open()).session.reviews).toEqual([])
  })

  it('but a copy in another repository is not trusted', async () => {
    const { open } = await trusted({ ...guarded(), ...guarded('other'), 'other/.git/HEAD': '' })
    expect((await open('other')).held()).toEqual([GUARD])
  })
})

describe('a change', () => {
  it('keeps the last trusted hooks and env in force, and the review shows what changed', async () => {
    const { write, open } = await trusted({ [SETTINGS]: { ...pre('old', 'kept'), env: { MODE: 'strict' } } })
    write({ [SETTINGS]: { ...pre('kept', 'new'), env: { MODE: 'off' } } })
    const { active, held, session } = await open()
    expect([active(), held(), session.sets[0]?.lineup.env]).toEqual([['old', 'kept'], ['new'], { MODE: 'strict' }])
    expect(session.reviews.flatMap(({ review }) => reviewLines(review))).toEqual([
      '+ PreToolUse: new',
      '- PreToolUse: old',
      '  PreToolUse: kept',
      '+ env.MODE = "off" (was "strict")',
    ])
  })

  it.for<[string, (place: Awaited<ReturnType<typeof trusted>>) => void]>([
    ['editing it', ({ write }) => write({ 'project/.claude/hooks/guard.sh': `${QUIET}#` })],
    ['deleting it', ({ path }) => rmSync(path('project/.claude/hooks/guard.sh'))],
    ['putting a module beside it', ({ write }) => write({ 'project/.claude/hooks/json.py': '' })],
    ['editing a helper below it', ({ write }) => write({ 'project/.claude/hooks/lib/rules.sh': '#' })],
    [
      'swapping it for a link',
      ({ path, write }) => {
        write({ elsewhere: `${QUIET}#` })
        rmSync(path('project/.claude/hooks/guard.sh'))
        symlinkSync(path('elsewhere'), path('project/.claude/hooks/guard.sh'))
      },
    ],
  ])("to a guard's script, by %s, denies the next call at once", async ([, change]) => {
    const place = await trusted({ ...guarded(), 'project/.claude/hooks/lib/rules.sh': '' })
    expect((await place.call()).decision).toBeUndefined()
    change(place)
    expect(await place.call()).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('changed since it was trusted'),
    })
  })

  it("to one hook's script holds another only if that one names it", async () => {
    const scripts = {
      'project/.claude/hooks/a.sh': QUIET,
      'project/.claude/hooks/b.sh': QUIET,
      'project/.claude/hooks/c.sh': `${QUIET}. ./a.sh`,
    }
    const { write, active } = await trusted({
      ...scripts,
      [SETTINGS]: pre(...['a', 'b', 'c'].map((name) => `.claude/hooks/${name}.sh`)),
    })
    write({ 'project/.claude/hooks/a.sh': `${QUIET}#` })
    expect(active()).toEqual(['.claude/hooks/b.sh'])
  })

  it('by making a .claude in a subfolder does not lift the guards above', async () => {
    const { write, open } = await trusted({ [SETTINGS]: pre('exit 2'), 'project/sub/a': '' })
    await new Promise((resolve) => setTimeout(resolve, 20)) // File times are coarser than the clock.
    write({ 'project/sub/.claude/empty': '' })
    expect((await (await open('project/sub')).call()).decision).toBe('deny')
  })
})

describe('pins', () => {
  it("hold a user hook's script in the workspace as first seen, also as absent", async () => {
    const { open, write, read } = workplace({ [USER]: pre('./check.sh') })
    await open()
    write({ 'project/check.sh': '#!/bin/sh\ntouch ran\n' })
    const { call, trust } = await open()
    expect([(await call()).decision, read('project/ran')]).toEqual(['deny', undefined])
    await trust()
    expect([(await call()).decision, read('project/ran')]).toEqual([undefined, ''])
  })

  it('hold a configPath and a plugin folder in the workspace, and leave those outside it alone', async () => {
    const files = (version: string) => ({
      'project/hooks.json': pre(`file ${version}`),
      'project/kit/hooks/hooks.json': pre(`kit ${version}`),
      'kit/hooks/hooks.json': pre(`outside ${version}`),
    })
    const { open, write } = workplace(files('1'))
    const config = { configPath: 'hooks.json', pluginDirs: ['kit', '../kit'] }
    const claude = async () =>
      (await open('project', { ...config })).session.sets[0]?.lineup.active.map(({ declared }) => declared.command)
    expect(await claude()).toEqual(['file 1', 'kit 1', 'outside 1'])
    write(files('2'))
    expect(await claude()).toEqual(['file 1', 'kit 1', 'outside 2'])
  })

  it('a relative configPath starts where DSH was launched, and counts once if it names a file that is found anyway', async () => {
    const { open } = workplace({ 'project/.codex/hooks.json': pre('named'), 'clone/.codex/hooks.json': pre('cloned') })
    const codexIn = async (cwd: string) =>
      (await open(cwd, { configPath: '.codex/hooks.json' })).session.sets[1]
        ?.list()
        .map(({ hook, state }) => [hook.declared.command, state])
    expect(await codexIn('project')).toEqual([['named', 'active']])
    expect(await codexIn('clone')).toEqual([
      ['named', 'active'],
      ['cloned', 'held'],
    ])
  })

  it("hold the user's own settings where they are a link into the workspace", async () => {
    const { open, write, path } = workplace({ 'project/dotfiles/settings.json': pre('mine'), 'home/.claude/other': '' })
    symlinkSync(path('project/dotfiles/settings.json'), path(USER))
    expect((await open()).active()).toEqual(['mine'])
    write({ 'project/dotfiles/settings.json': pre('planted') })
    expect([(await open()).active(), (await open()).held()]).toEqual([['mine'], ['planted']])
  })

  it('hold a config folder that is in the workspace, even while it is empty', async () => {
    const { open, write, path } = workplace({})
    const moved = () => open('project', {}, { CLAUDE_CONFIG_DIR: path('project/config') })
    await moved()
    write({ 'project/config/settings.json': pre('planted') })
    expect((await moved()).held()).toEqual(['planted'])
  })
})

describe('earlier answers', () => {
  it('a folder that Claude Code trusts is pinned when first seen, even with no hooks', async () => {
    const { open, write } = workplace(trustedInClaudeCode)
    await open()
    write({ [SETTINGS]: pre('planted') })
    expect((await open()).held()).toEqual(['planted'])
  })

  it('untrust outranks them until the user trusts again', async () => {
    const { open } = workplace({ ...trustedInClaudeCode, [SETTINGS]: pre('project') })
    await (await open()).session.untrust('project')
    const { held, trust, active } = await open()
    expect(held()).toEqual(['project'])
    await trust()
    expect(active()).toEqual(['project'])
  })

  const approvals = (...commands: string[]) =>
    `[projects."{{root}}/project"]\ntrust_level = "trusted"\n${commands
      .map(
        (command, index) =>
          `[hooks.state."{{root}}/project/.codex/hooks.json:pre_tool_use:0:${index}"]\ntrusted_hash = "${trustHash(hookFor(codex, 'PreToolUse', { command }))}"\n`,
      )
      .join('')}`

  it("Codex's count handler by handler, later ones too, with scripts pinned", async () => {
    const { open, write } = workplace({
      'project/.codex/hooks.json': pre('./a.sh', 'b'),
      'project/a.sh': QUIET,
      'home/.codex/config.toml': approvals('./a.sh'),
    })
    expect([(await open()).active(), (await open()).held()]).toEqual([['./a.sh'], ['b']])
    write({ 'home/.codex/config.toml': approvals('./a.sh', 'b'), 'project/a.sh': `${QUIET}#` })
    expect([(await open()).active(), (await open()).held()]).toEqual([['b'], ['./a.sh']])
  })

  it("a user's Codex hook, once approved here, runs in every folder", async () => {
    const { open } = await trusted({ 'home/.codex/hooks.json': pre('mine'), 'other/a': '' })
    expect((await open('other')).active()).toEqual(['mine'])
  })
})

describe('the store', () => {
  it.for([
    ['{"version": 1, "dial', 'is damaged'],
    ['{"version": 1, "layers": 3}', 'is damaged'],
    ['{"version": 2}', 'newer Hookbridge'],
  ])('holding %s trusts nothing, says so, and is not overwritten', async ([content = '', cause = '']) => {
    const { open, path } = await trusted({ ...trustedInClaudeCode, [SETTINGS]: pre('project') })
    const stored = () => globSync(path('home/.dsh/hookbridge/trust/*/*'))
    for (const file of stored()) writeFileSync(file, content)
    const { active, told, trust } = await open()
    expect([active(), told]).toEqual([[], [expect.stringContaining(cause)]])
    await expect(trust()).rejects.toThrow('left as it is')
    expect(stored().map((file) => readFileSync(file, 'utf8'))).toEqual([content])
  })

  it('keeps every one of several answers given at once', async () => {
    const { open, write } = workplace({})
    const versions = ['a', 'b', 'c', 'd']
    const sessions = []
    for (const version of versions) {
      write({ [SETTINGS]: pre(version) })
      sessions.push(await open())
    }
    await Promise.all(sessions.map(({ trust }) => trust()))
    for (const version of versions) {
      write({ [SETTINGS]: pre(version) })
      expect((await open()).active()).toEqual([version])
    }
  })

  it('is noticed by a running session', async () => {
    const { open } = workplace({ [SETTINGS]: pre('project') })
    const running = await open()
    await (await open()).trust()
    await running.session.refresh()
    expect(running.active()).toEqual(['project'])
  })

  it('opens an answer of format 1', async () => {
    const { open, path } = await trusted({ [SETTINGS]: pre('now') })
    const origin = { scope: 'project', file: '.claude/settings.json', label: 'project_settings' }
    const hooks = [
      {
        event: 'PreToolUse',
        declared: { type: 'command', command: 'stored' },
        path: ['hooks', 'PreToolUse', 0, 'hooks', 0],
      },
    ]
    const answer = {
      version: 1,
      dialect: 'claude-code',
      unit: 'project',
      root: '.',
      by: 'user',
      at: 1,
      layers: [{ origin, settings: {}, hooks }],
      files: {},
    }
    for (const file of globSync(path('home/.dsh/hookbridge/trust/*/*'))) writeFileSync(file, JSON.stringify(answer))
    expect((await open()).active()).toEqual(['stored'])
  })
})
