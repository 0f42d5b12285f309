import type { RunRecord } from '@dsh-hookbridge/runtime'
import type { Command } from '../context.ts'
import { filterOf, noRuns, runsThat } from '../history/filter.ts'
import { table } from '../table.ts'
import { EXIT } from '../usage.ts'

const BAR_WIDTH = 12

export const stats: Command = async (context) => {
  const { out, flags } = context
  const runs = await runsThat(await filterOf(context), context)
  const waits = waitsOf(runs)
  const waitedMs = waits.values().reduce((sum, ms) => sum + ms, 0)
  const hooks = [...Map.groupBy(runs, ({ hook }) => hook)]
    .map(([id, ofHook]) => ({ id, ...figuresOf(ofHook), share: (waits.get(id) ?? 0) / (waitedMs || 1) }))
    .sort((a, b) => b.share - a.share || b.runs - a.runs)

  if (flags.has('json')) out.json({ runs: runs.length, waitedMs: Math.round(waitedMs), hooks })
  else if (runs.length === 0) out.print(noRuns(context))
  else {
    const head = ['hook', 'event', 'runs', 'failed', 'blocked', 'median', 'slowest', 'share of wait', 'command']
    const rows = hooks.map((hook) => [
      out.text(hook.id),
      out.text(hook.event),
      String(hook.runs),
      out.paint(hook.failures > 0 ? 'red' : undefined, String(hook.failures)),
      String(hook.blocks),
      duration(hook.medianMs),
      duration(hook.slowestMs),
      `${out.paint('cyan', bar(hook.share))} ${`${Math.round(hook.share * 100)}%`.padStart(4)}`,
      out.text(hook.command, 60),
    ])
    const lines = await table([head.map((title) => out.paint('dim', title)), ...rows], [2, 3, 4, 5, 6])
    out.print([...lines, '', `Sessions waited ${duration(waitedMs)} for these hooks.`])
  }
  return EXIT.ok
}

/** The hooks of one event run together, so the wait for it is that for its slowest. */
function waitsOf(runs: readonly RunRecord[]): Map<string, number> {
  const slowest = new Map<string, RunRecord>()
  for (const run of runs) if (!run.late && run.ms > (slowest.get(run.firing)?.ms ?? -1)) slowest.set(run.firing, run)
  const waits = new Map<string, number>()
  for (const { hook, ms } of slowest.values()) waits.set(hook, (waits.get(hook) ?? 0) + ms)
  return waits
}

function figuresOf(runs: readonly RunRecord[]) {
  const { dialect = '', event = '', command = '' } = runs[0] ?? {}
  const times = new Float64Array(runs.map(({ ms }) => ms)).sort()
  const middle = (times.length - 1) / 2
  return {
    dialect,
    event,
    command,
    runs: runs.length,
    failures: runs.filter(({ status }) => status === 'failed').length,
    blocks: runs.filter(({ status }) => status === 'blocked' || status === 'halted').length,
    medianMs: ((times[Math.floor(middle)] ?? 0) + (times[Math.ceil(middle)] ?? 0)) / 2,
    slowestMs: times.at(-1) ?? 0,
  }
}

const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)
const bar = (share: number) => '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')
