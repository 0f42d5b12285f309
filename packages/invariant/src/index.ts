import type { Context } from '@deepseek-ai/cordis'
import { HookRecordChecker, type LoggedEvent } from './checker.ts'

export { checkHookRecords, type LoggedEvent } from './checker.ts'

interface Session {
  readonly events?: readonly LoggedEvent[]
  snapshotEvents?(): readonly LoggedEvent[]
}

interface Scope {
  on(event: string, listener: (...args: never[]) => void, options: object): unknown
  inject(services: string[], start: (scope: Scope) => unknown): unknown
  effect(start: () => unknown): unknown
  readonly invariants: { register(name: string, installer: typeof install): unknown }
}

export const name = 'hookbridge-invariant'

function install(scope: Scope, fail: (message: string) => never): void {
  const checkers = new WeakMap<Session, HookRecordChecker>()

  function checkerOf(session: Session): HookRecordChecker {
    let checker = checkers.get(session)
    if (checker) return checker
    checkers.set(session, (checker = new HookRecordChecker()))
    for (const event of session.snapshotEvents?.() ?? session.events ?? []) checker.accept(event)
    return checker
  }

  // A throw from here, before the event is committed, keeps it out of the log. One from `session/event` would be swallowed.
  const beforeCommit = (_mode: string, event: string, [session, logged]: [Session, LoggedEvent]) => {
    const problem = event === 'session/event' && checkerOf(session).problemWith(logged)
    if (problem) fail(problem)
  }
  scope.on('internal/dispatch', beforeCommit, { global: true })
  scope.on('session/event', (session: Session, logged: LoggedEvent) => checkers.get(session)?.accept(logged), {
    global: true,
  })
}

/** Does nothing in a profile without `ctx.invariants`, which newer DSH lines do not have. */
export function apply(ctx: Context): void {
  ;(ctx as unknown as Scope).inject(['invariants'], (scope) => {
    scope.effect(() => scope.invariants.register('@dsh-hookbridge/invariant', install))
  })
}
