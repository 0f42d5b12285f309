import { type RunRecord, stateDirOf } from '@dsh-hookbridge/runtime'
import type { Command, Context } from '../context.ts'
import { filterOf, noRuns, runsThat } from '../history/filter.ts'
import { follow } from '../history/follow.ts'
import { STATUS_STYLES } from '../hook-summary.ts'
import { table } from '../table.ts'
import { EXIT, wholeNumber } from '../usage.ts'

export const log: Command = async (context) => {
  const { out, flags, values, io } = context
  const fits = await filterOf(context)
  const limit = wholeNumber('--limit', values.limit ?? '20')
  let last: RunRecord | undefined
  const notingLast = (record: RunRecord) => (last ??= record) && fits(record)
  const runs = (await runsThat(notingLast, context, Math.max(limit, 1))).slice(0, limit).reverse()

  if (flags.has('follow')) {
    await printRuns(runs, context)
    for await (const fresh of follow(stateDirOf(io.env), last, io.signal)) await printRuns(fresh.filter(fits), context)
  } else if (flags.has('json')) out.json({ runs: runs.map(runJson) })
  else if (runs.length > 0) await printRuns(runs, context)
  else out.print(noRuns(context))
  return EXIT.ok
}

const runJson = ({ replay, ...run }: RunRecord) => ({ ...run, replayable: !!replay })

function timeOf(at: number): string {
  const date = new Date(at)
  const day = [date.getMonth() + 1, date.getDate()].map((part) => String(part).padStart(2, '0')).join('-')
  return `${day} ${date.toTimeString().slice(0, 8)}`
}

async function printRuns(runs: readonly RunRecord[], { out, flags }: Context): Promise<void> {
  if (flags.has('json')) return out.print(runs.map((run) => out.jsonText(runJson(run))))
  const rows = runs.map(({ at, firing, event, subject, status, ms, hook, command, detail, project }) => [
    out.paint('dim', timeOf(at)),
    out.paint('dim', out.text(firing)),
    ...(flags.has('all') ? [out.text(project)] : []),
    out.text(subject ? `${event}:${subject}` : event, 40),
    out.paint(STATUS_STYLES[status], out.text(status)),
    `${Math.round(ms)} ms`.padStart(7),
    out.text(hook),
    out.text(command, 80) + (detail ? out.paint('dim', ` (${out.text(detail)})`) : ''),
  ])
  out.print(await table(rows))
}
