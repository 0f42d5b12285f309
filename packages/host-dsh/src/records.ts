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

type LogRecord = readonly [type: string, data: object]

/**
 * A run as `hook/invoked` and `hook/result`, with exactly the fields that DSH knows: any other would stop the session from
 * opening after an upgrade. Both are written when the run has ended, so neither can be left without the other.
 */
export function recordsOf(turn: number, run: HookRun, summarize: (stderr: string) => string): LogRecord[] {
  const { hook, result } = run
  const shared = { turn, point: hook.event, handlerId: `${hook.dialect}:${hook.id}:${randomUUID().slice(0, 8)}` }
  const stderr = 'stderr' in result ? result.stderr?.trim() : undefined
  const outcome = {
    decision: decisionOf(run),
    durationMs: Math.round(run.durationMs),
    exitCode: result.status === 'exited' ? result.code : undefined,
    stderrSummary: (stderr && summarize(stderr)) || undefined,
  }
  return [
    ['hook/invoked', withoutUndefined({ ...shared, dialect: hook.dialect, matcher: hook.matcher })],
    ['hook/result', withoutUndefined({ ...shared, ...outcome })],
  ]
}

/** From this many events on, DSH's copy of the log for each append takes long enough to notice. */
const LONG_LOG = 5000

/** Writes one agent's records. In a long log those of tool calls wait until the model is thinking, or the turn is about to end. */
export class RunLog {
  readonly #session: Session
  readonly #onFault: (error: unknown) => void
  #waiting: LogRecord[] = []

  constructor(session: Session, onFault: (error: unknown) => void) {
    this.#session = session
    this.#onFault = onFault
  }

  add(records: readonly LogRecord[], mayWait: boolean): void {
    this.#waiting.push(...records)
    if (!mayWait || this.#session.seq < LONG_LOG) this.flush()
  }

  readonly flush = (): void => {
    try {
      for (const [type, data] of this.#waiting.splice(0)) this.#session.append(type, data)
    } catch (error) {
      this.#onFault(error)
    }
  }

  /** The turn has ended, and DSH takes no more records for it. */
  discard(): void {
    this.#waiting = []
  }
}

/** A secret that starts within the summary is replaced whole, before the cut. */
export function summaryOf(stderr: string, maxChars: number, redact: (text: string) => string): string {
  return clipped(inert(redact(stderr.slice(0, maxChars + 10_000))), maxChars)
}
