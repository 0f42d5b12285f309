// What hooks add to one tool call. Calls to a hooked tool and to its unhooked twin alternate in one conversation, and the
// figure is the median difference between the two, timed from one model request to the next.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runDsh } from '../hosts/dsh/run.ts'
import { ORIGINALS, ORIGINALS_DIR } from '../originals.ts'
import type { Trace } from '../program.ts'
import { BOTH_BRIDGES } from '../suites.ts'
import { openWorkspace, type Workspace } from '../workspace.ts'
import { commandGroup, median, table } from './figures.ts'
import { copyRealPacks, pathFor, SCRIPTS, type Workload, WORKLOADS } from './workloads.ts'

interface Runner {
  readonly title: string
  readonly hooksFile: string
  run(workspace: Workspace): Promise<Trace>
}

interface Pace {
  readonly thinkMs: number
  readonly callsPerReply: number
}

const PAIRS = 21
const CLAUDE_SETTINGS = 'home/.claude/settings.json'

const hookbridge = (title: string, standby: boolean): Runner => ({
  title,
  hooksFile: CLAUDE_SETTINGS,
  run: (workspace) => runDsh(workspace, { plugins: BOTH_BRIDGES.map((name) => ({ name, config: { standby } })) }),
})
const OURS = [hookbridge('Hookbridge, `standby: false`', false), hookbridge('Hookbridge', true)]

function originalsIn(install: string): Runner[] {
  const files = { claude: CLAUDE_SETTINGS, codex: 'home/.codex/hooks.json' }
  return Object.entries(ORIGINALS)
    .filter(([, { name }]) => existsSync(join(install, 'node_modules', name)))
    .map(([key, { name, version, run }]) => ({
      title: `${name} ${version}`,
      hooksFile: files[key as keyof typeof files],
      run: (workspace) => run(workspace, install),
    }))
}

async function addedMs(runner: Runner, workload: Workload, { thinkMs, callsPerReply }: Pace): Promise<number> {
  const { PreToolUse, PostToolUse = [] } = workload
  const hooks = {
    PreToolUse: [commandGroup(PreToolUse, 'mcp__probe__echo')],
    PostToolUse: [commandGroup(PostToolUse, 'mcp__probe__echo')],
  }
  const reply = (tool: string, pair: number) => ({
    delayMs: thinkMs,
    tools: Array.from({ length: callsPerReply }, (_, index) => ({
      name: `mcp__probe__${tool}`,
      input: { text: `${pair}.${index}` },
    })),
  })
  const pairs = [...Array(PAIRS).keys()]
  const model = pairs.flatMap((pair) => [reply('twin', pair), reply('echo', pair)])
  const workspace = await openWorkspace({
    files: { ...SCRIPTS, [runner.hooksFile]: { hooks } },
    // The DSH driver's compile cache would speed up Node hooks there alone.
    env: { PATH: pathFor(workload), NODE_DISABLE_COMPILE_CACHE: '1' },
    mcp: true,
    model,
  })
  try {
    if (workload.isReal) copyRealPacks(workspace)
    const { requests, userOutput } = await runner.run(workspace)
    const due = workload.isReal ? 0 : PAIRS * callsPerReply * (PreToolUse.length + PostToolUse.length)
    const ran = workspace.read('out/ran')?.length
    if (ran !== due || userOutput.includes('hookbridge:'))
      throw new Error(`${runner.title}: ${ran} of ${due} hook runs happened\n${userOutput}`)
    const stamps = requests.filter(({ lane }) => lane === 'main').map(({ at }) => at)
    const gap = (index: number) => (stamps[index + 1] ?? Number.NaN) - (stamps[index] ?? Number.NaN)
    return median(pairs.map((pair) => gap(2 * pair + 1) - gap(2 * pair)))
  } finally {
    workspace.close()
  }
}

async function compare(
  title: string,
  runners: readonly Runner[],
  names: readonly string[],
  pace: Pace,
): Promise<number[][]> {
  const row = table(title, ['', ...names])
  const rows: number[][] = []
  for (const runner of runners) {
    const figures: number[] = []
    for (const name of names) figures.push(await addedMs(runner, WORKLOADS[name] as Workload, pace))
    row(runner.title, ...figures)
    rows.push(figures)
  }
  return rows
}

export async function latency(install = ORIGINALS_DIR): Promise<void> {
  const originals = originalsIn(install)
  const names = Object.keys(WORKLOADS)
  const rows = await compare('ms added to a call, after 200 ms of thinking', [...originals, ...OURS], names, {
    thinkMs: 200,
    callsPerReply: 1,
  })
  if (originals.length === 0) return
  const ratios = rows
    .at(-1)
    ?.map((ours, column) => ours / Math.min(...rows.slice(0, originals.length).map((row) => row[column] ?? Number.NaN)))
  console.log(`| ratio to the faster original | ${ratios?.map((ratio) => ratio.toFixed(2)).join(' | ')} |`)
}

export async function hurried(): Promise<void> {
  const names = Object.keys(WORKLOADS).slice(0, 5)
  await compare('ms added to a call, with no thinking at all', OURS, names, { thinkMs: 0, callsPerReply: 1 })
  await compare('ms added to a reply of four calls, after 200 ms of thinking', OURS, names, {
    thinkMs: 200,
    callsPerReply: 4,
  })
}
