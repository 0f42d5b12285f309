import { readHistory, type RunRecord, stateDirOf } from '@dsh-hookbridge/runtime'
import type { Context } from '../context.ts'
import { EVENT_NAMES } from '../dialects.ts'
import { STATUS_STYLES } from '../hook-summary.ts'
import { oneOf, UsageError } from '../usage.ts'
import { chosenDialects, placesOf } from '../workspace.ts'

export type RunFilter = (record: RunRecord) => boolean

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 }

function timeAgo(age: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?)([smhd])$/.exec(age) ?? []
  if (!count) throw new UsageError(`--since must be an age such as 30s, 10m, 2h or 7d, got ${JSON.stringify(age)}.`)
  return Date.now() - Number(count) * (UNIT_SECONDS[unit] ?? 0) * 1000
}

export async function filterOf(context: Context): Promise<RunFilter> {
  const { values, flags } = context
  const dialects = chosenDialects(context)
  const projects = flags.has('all') ? undefined : (await placesOf(context)).map(({ projectDir }) => projectDir)
  const event = values.event && oneOf('event', values.event, EVENT_NAMES)
  const status = values.status && oneOf('status', values.status, Object.keys(STATUS_STYLES))
  const since = values.since === undefined ? 0 : timeAgo(values.since)
  const { hook, session } = values
  return (record) =>
    record.at >= since &&
    dialects.includes(record.dialect) &&
    (!projects || projects.includes(record.project)) &&
    (!event || record.event === event) &&
    (!status || record.status === status) &&
    (!hook || record.hook.startsWith(hook)) &&
    (!session || record.session.startsWith(session))
}

/** Newest first. */
export async function runsThat(fits: RunFilter, { io }: Context, limit = Infinity): Promise<RunRecord[]> {
  const runs: RunRecord[] = []
  for await (const record of readHistory(stateDirOf(io.env))) {
    if (runs.length >= limit) break
    if (fits(record)) runs.push(record)
  }
  return runs
}

export const noRuns = ({ flags }: Context): string =>
  flags.has('all')
    ? 'No such runs are recorded.'
    : 'No such runs are recorded for this project. --all shows every project.'
