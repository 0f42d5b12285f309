export interface LoggedEvent {
  readonly type: string
  readonly data?: unknown
}

interface HookRecord {
  readonly turn?: unknown
  readonly point?: unknown
  readonly handlerId?: unknown
  readonly dialect?: unknown
  readonly durationMs?: unknown
}

const DIALECTS: readonly unknown[] = ['claude-code', 'codex']

const recordOf = ({ data }: LoggedEvent) => (data ?? {}) as HookRecord
const keyOf = ({ turn, point, handlerId }: HookRecord) => JSON.stringify([turn, point, handlerId])

/** Follows one session's log. */
export class HookRecordChecker {
  #openTurn: unknown
  readonly #unanswered = new Map<string, number>()

  /** What would be wrong with `event` as the log's next entry. */
  problemWith(event: LoggedEvent): string | undefined {
    const { type } = event
    if (type !== 'hook/invoked' && type !== 'hook/result') return undefined
    const record = recordOf(event)
    if (this.#openTurn === undefined) return `${type} is outside an open turn`
    if (record.turn !== this.#openTurn)
      return `${type} names turn ${JSON.stringify(record.turn)}, but the open turn is ${JSON.stringify(this.#openTurn)}`
    if (type === 'hook/invoked')
      return DIALECTS.includes(record.dialect)
        ? undefined
        : `${type} has the unknown dialect ${JSON.stringify(record.dialect)}`
    if (!this.#unanswered.get(keyOf(record)))
      return `${type} for ${JSON.stringify(record.handlerId)} has no hook/invoked before it`
    const { durationMs } = record
    return Number.isFinite(durationMs) && (durationMs as number) >= 0
      ? undefined
      : `${type} has a durationMs that is not a finite number of 0 or more`
  }

  /** `event` is now in the log. */
  accept(event: LoggedEvent): void {
    const { type } = event
    if (type === 'turn/start' || type === 'turn/end') {
      this.#openTurn = type === 'turn/start' ? recordOf(event).turn : undefined
      this.#unanswered.clear()
    } else if (type === 'hook/invoked' || type === 'hook/result') {
      const key = keyOf(recordOf(event))
      this.#unanswered.set(key, Math.max(0, (this.#unanswered.get(key) ?? 0) + (type === 'hook/invoked' ? 1 : -1)))
    }
  }
}

/** Every problem in a list of session events, with the index of the event. */
export function checkHookRecords(events: Iterable<LoggedEvent>): { index: number; problem: string }[] {
  const checker = new HookRecordChecker()
  return [...events].flatMap((event, index) => {
    const problem = checker.problemWith(event)
    checker.accept(event)
    return problem ? { index, problem } : []
  })
}
