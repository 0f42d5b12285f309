import { execFileSync } from 'node:child_process'
import { LIMITS, type SourceOptions } from '@dsh-hookbridge/hook-protocol'
import { describe, expect, it } from 'vitest'
import { hooksFile, layOut, worktreeAt } from '../../hook-protocol/tests/fixtures.ts'
import { claudeCodeSource as source } from '../src/index.ts'

const SETTINGS = 'project/.claude/settings.json'
const stop = (command: string) => hooksFile('Stop', command)

async function load(folder: ReturnType<typeof layOut>, cwd = 'project', more: Partial<SourceOptions> = {}) {
  const options = { env: folder.env, managedDir: folder.managedDir, ...more }
  const place = source.locate(folder.path(cwd), options)
  const reading = await source.read(place, options)
  const combined = source.combine(reading.layers)
  const running = combined.hooks.filter((hook) => !hook.switchedOff).map(({ declared }) => declared.command)
  return { place, reading, combined, running, messages: reading.diagnostics.map(({ message }) => message) }
}

describe('files as people save them', () => {
  const text = JSON.stringify(stop('echo 中文'), null, 2).replaceAll('\n', '\r\n')

  it.for([
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${text}`)],
    ['UTF-16, as Windows PowerShell writes it', Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ] as const)('reads %s', async ([, bytes]) => {
    expect(await load(layOut({ [SETTINGS]: bytes }))).toMatchObject({ running: ['echo 中文'], messages: [] })
  })

  it('gives the line and column of a syntax error, and quotes nothing', async () => {
    const { reading } = await load(layOut({ [SETTINGS]: '{\n  "env": {"KEY": sk-secret}\n}' }))
    expect(reading.diagnostics).toMatchObject([{ line: 2, column: 18, message: expect.not.stringContaining('secret') }])
  })

  it.for([
    [' '.repeat(LIMITS.configBytes + 1), 'larger than 8 MB'],
    [`{"a":${'['.repeat(100)}${']'.repeat(100)}}`, 'nests deeper than 64'],
    ['['.repeat(1_000_000), 'nests deeper than 64'],
    ['[]', 'must hold an object'],
    ['{"Stop": []}', 'Stop has to be inside "hooks"'],
  ])('refuses bad file %#, naming the cause', async ([content = '', cause = '']) => {
    expect((await load(layOut({ [SETTINGS]: content }))).messages).toEqual([expect.stringContaining(cause)])
  })

  it.skipIf(process.platform === 'win32')('does not wait on a pipe that poses as a settings file', async () => {
    const folder = layOut({ 'project/.claude/other': '' })
    execFileSync('mkfifo', [folder.path(SETTINGS)])
    expect((await load(folder)).messages).toEqual([expect.stringContaining('not a regular file')])
  })

  it('finds the line of a hook in JSON and in frontmatter', async () => {
    const skill =
      '---\r\nname: s\r\nhooks:\r\n  Stop:\r\n    - hooks:\r\n        - type: command\r\n          command: b\r\n---\r\n'
    const { combined } = await load(layOut({ [SETTINGS]: stop('a'), 'project/.claude/skills/s/SKILL.md': skill }))
    expect(await Promise.all(combined.hooks.map(({ origin, path }) => source.lineOf(origin.file, path)))).toEqual([
      6, 6,
    ])
  })
})

describe('managed settings', () => {
  const files = {
    'home/.claude/settings.json': stop('user'),
    'managed/managed-settings.d/10-team.json': stop('managed'),
  }

  it("survive the user's disableAllHooks", async () => {
    expect((await load(layOut({ ...files, [SETTINGS]: { disableAllHooks: true } }))).running).toEqual(['managed'])
  })

  it('shut out all others with allowManagedHooksOnly, which only they can set', async () => {
    expect(
      (await load(layOut({ ...files, 'managed/managed-settings.json': { allowManagedHooksOnly: true } }))).running,
    ).toEqual(['managed'])
    expect((await load(layOut({ ...files, [SETTINGS]: { allowManagedHooksOnly: true } }))).running).toEqual([
      'user',
      'managed',
    ])
  })
})

describe('plugins', () => {
  const installed = {
    'home/.claude/plugins/installed_plugins.json': {
      version: 2,
      plugins: { 'kit@shop': [{ scope: 'user', installPath: '{{root}}/kit' }] },
    },
    'kit/hooks/hooks.json': stop('kit'),
    'kit/.claude-plugin/plugin.json': { name: 'kit', userConfig: { level: { default: 'low' }, url: { default: 'x' } } },
  }
  const enabled = { enabledPlugins: { 'kit@shop': true } }

  it("speak for the project if only it enables them, and take options from the user's settings alone", async () => {
    const options = (level: string) => ({ pluginConfigs: { 'kit@shop': { options: { level } } } })
    const { combined } = await load(
      layOut({
        ...installed,
        'home/.claude/settings.json': options('high'),
        [SETTINGS]: { ...enabled, ...options('planted') },
      }),
    )
    expect(combined.hooks).toMatchObject([
      { origin: { scope: 'project', plugin: { options: { level: 'high', url: 'x' } } } },
    ])
  })

  it('are left out with the rest of the user config by enableGlobal: false', async () => {
    const folder = layOut({ ...installed, 'home/.claude/settings.json': { ...enabled, ...stop('user') } })
    expect([(await load(folder)).running, (await load(folder, 'project', { enableGlobal: false })).running]).toEqual([
      ['user', 'kit'],
      [],
    ])
  })
})

describe('where a session stands', () => {
  it("never takes the home folder's .claude for a project", async () => {
    const folder = layOut({ 'home/.claude/settings.json': {}, 'home/notes/a': '' })
    expect((await load(folder, 'home/notes')).place.projectDir).toBe(folder.path('home/notes'))
  })

  it('believes a worktree only if its main checkout agrees', async () => {
    const folder = layOut({ ...worktreeAt('real'), 'forged/.git': 'gitdir: {{root}}/project/.git/worktrees/real\n' })
    expect((await load(folder, 'real')).place.mainCheckout).toBe(folder.path('project'))
    expect((await load(folder, 'forged')).place.mainCheckout).toBe(folder.path('forged'))
  })
})
