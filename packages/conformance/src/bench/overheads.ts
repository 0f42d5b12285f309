// What Hookbridge itself costs, apart from the hooks that it runs.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { DEFAULT_INSTALL } from '../hosts/dsh/options.ts'
import type { Setup } from '../scenario.ts'
import { openWorkspace, type Workspace } from '../workspace.ts'
import { commandGroup, median, table, timed } from './figures.ts'
import { probeDsh } from './inside-dsh.ts'
import type { Probe } from './probe-plugin.ts'

type Files = NonNullable<Setup['files']>

const ROOT = join(DEFAULT_INSTALL, '../..')
const SETTINGS = 'home/.claude/settings.json'
const range = (length: number) => [...Array(length).keys()]

const settingsWith = (...groups: object[]): Files => ({ [SETTINGS]: { hooks: { PreToolUse: groups } } })
const THOUSAND = settingsWith(
  ...range(1000).map((index) =>
    commandGroup([`echo ${index}`], index % 2 ? `Tool${index}` : `^mcp__server${index}__.*`),
  ),
)
const HTTP = settingsWith({ hooks: [{ type: 'http', url: '{{http}}/hook' }] })

const FIFTY_PLUGINS: Files = {
  [SETTINGS]: { enabledPlugins: Object.fromEntries(range(50).map((index) => [`p${index}@shop`, true])) },
  'home/.claude/plugins/installed_plugins.json': {
    version: 2,
    plugins: Object.fromEntries(
      range(50).map((index) => [`p${index}@shop`, [{ scope: 'user', installPath: `{{root}}/p${index}` }]]),
    ),
  },
  ...Object.fromEntries(
    range(50).flatMap((index) => {
      const hooks = Object.fromEntries(
        ['PreToolUse', 'PostToolUse', 'Stop'].map((event) => [
          event,
          [commandGroup([`node "\${CLAUDE_PLUGIN_ROOT}/${event}.js"`], 'Bash')],
        ]),
      )
      return [
        [`p${index}/.claude-plugin/plugin.json`, { name: `p${index}` }],
        [`p${index}/hooks/hooks.json`, { hooks }],
        ...Object.keys(hooks).map((event) => [`p${index}/${event}.js`, '']),
      ]
    }),
  ),
}

async function within<T>(files: Files, work: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = await openWorkspace({ files })
  return work(workspace).finally(() => workspace.close())
}

/** The median of one figure over five DSH processes. */
const inDsh = (
  files: Files,
  probe: Partial<Probe>,
  figure: 'loadMs' | 'firstMs' | 'secondMs' | 'callMs',
  env?: Record<string, string>,
) =>
  within(files, async (workspace) => {
    const samples: number[] = []
    for (const _ of range(5))
      samples.push((await probeDsh<Record<string, number>>(workspace, probe, env))[figure] ?? Number.NaN)
    return median(samples)
  })

export async function overheads(): Promise<void> {
  const row = table('inside a real DSH', ['', 'cost', 'unit'])
  const uncached = { NODE_DISABLE_COMPILE_CACHE: '1' }
  row('loading both bridges', await inDsh({}, {}, 'loadMs', uncached), 'ms')
  row('loading the all-in-one', await inDsh({}, { bridges: [join(ROOT, 'lib/index.js')] }, 'loadMs', uncached), 'ms')
  for (const [session, figure] of [
    ['first', 'firstMs'],
    ['second', 'secondMs'],
  ] as const) {
    row(
      `discovery with 50 plugins, in a process's ${session} session`,
      await inDsh(FIFTY_PLUGINS, { call: { name: 'write', times: 1 } }, figure, uncached),
      'ms',
    )
  }
  row(
    'a call that none of 1,000 handlers matches',
    1000 * (await inDsh(THOUSAND, { call: { name: 'write', times: 20_000 } }, 'callMs')),
    'µs',
  )
  for (const events of [100, 100_000]) {
    row(
      `an HTTP hook on loopback, after ${events} log events`,
      await inDsh(HTTP, { call: { name: 'write', events, times: 200 } }, 'callMs'),
      'ms',
    )
  }
  for (const bytes of [100_000, 1_000_000, 10_000_000]) {
    const files = settingsWith(commandGroup(['cat > /dev/null']))
    row(
      `a cold \`cat\` hook on a ${bytes / 1e6} MB call`,
      await inDsh(files, { call: { name: 'write', bytes, times: 9 } }, 'callMs'),
      'ms',
    )
  }
}

export async function commandLine(): Promise<void> {
  const commands = {
    'bare Node': ['-e', '0'],
    list: ['list'],
    doctor: ['doctor'],
    run: ['run', 'PreToolUse', '--tool', 'Read', '--input', '{"file_path":"a"}'],
    stats: ['stats'],
  }
  const row = table('ms for a command of the all-in-one', ['', ...Object.keys(commands)])
  const inputs = {
    'one hook': settingsWith(commandGroup(['true'])),
    '50 plugins': FIFTY_PLUGINS,
    '1,000 handlers': THOUSAND,
  }
  for (const [title, files] of Object.entries(inputs)) {
    await within(files, async ({ cwd, env }) => {
      const figures: number[] = []
      for (const args of Object.values(commands)) {
        const argv = args[0] === '-e' ? args : [join(ROOT, 'lib/bin.js'), ...args]
        figures.push(await timed(9, () => spawnSync(process.execPath, argv, { cwd, env })))
      }
      row(title, ...figures)
    })
  }
}
