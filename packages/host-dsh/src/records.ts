import { randomUUID } from 'node:crypto'
import { type HookRun, withoutUndefined } from '@dsh-hookbridge/hook-protocol'
import { clipped, inert } from '@dsh-hookbridge/runtime'
import type { Session } from './dsh.ts'

/** The words of DSH's own bridges, which readers of the log know. */
function decisionOf({ outcome, result, payload }: HookRun): string {
  const isPermission =
    'tool_name' in payload && !('tool_response' in payload) && !(result.status === 'exited' && result.code === 2)
  if (outcome.decision === 'deny' && !isPermission) return 'block'
  return outcome.decision ?? (outcome.halt === undefined ? 'pass' : 'stop')
}

/**
 * Logs a run as `hook/invoked` and `hook/result`, with exactly the fields that DSH knows: any other would stop the session
 * from opening after an upgrade. Both are written when the run ends, so neither can be left without the other.
 */
export function logRun(session: Session, turn: number, run: HookRun, summarize: (stderr: string) => string): void {
  const { hook, result } = run
  const shared = { turn, point: hook.event, handlerId: `${hook.dialect}:${hook.id}:${randomUUID().slice(0, 8)}` }
  const stderr = 'stderr' in result ? result.stderr?.trim() : undefined
  session.append('hook/invoked', withoutUndefined({ ...shared, dialect: hook.dialect, matcher: hook.matcher }))
  session.append(
    'hook/result',
    withoutUndefined({
      ...shared,
      decision: decisionOf(run),
      durationMs: Math.round(run.durationMs),
      exitCode: result.status === 'exited' ? result.code : undefined,
      stderrSummary: (stderr && summarize(stderr)) || undefined,
    }),
  )
}

/** A secret that starts within the summary is replaced whole, before the cut. */
export function summaryOf(stderr: string, maxChars: number, redact: (text: string) => string): string {
  return clipped(inert(redact(stderr.slice(0, maxChars + 10_000))), maxChars)
}
