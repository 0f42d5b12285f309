import { setTimeout as sleep } from 'node:timers/promises'
import { hookName } from '@dsh-hookbridge/runtime'
import type { Actor } from './actor.ts'
import { isSubagent } from './tracker.ts'

/** DSH ends the process five seconds after it starts to shut down. */
const EXIT_BUDGET_MS = 4500
const UNFINISHED_BUDGET_MS = 2500

/** Lets go of an agent. With `sessionEnds`, as opposed to the plugin going, its last hooks run first. */
export function endActor(actor: Actor, sessionEnds: boolean): Promise<void> {
  async function end(): Promise<void> {
    const deadline = AbortSignal.timeout(EXIT_BUDGET_MS)
    clearTimeout(actor.idleTimer)
    actor.turn.thinking?.abort()
    actor.hooks.prepare([], actor.facts)
    if (actor.main === actor) await actor.conversation.files.close()
    if (sessionEnds && actor.unfinished.size > 0) {
      const patience = new AbortController()
      await Promise.race([
        Promise.all(actor.unfinished),
        sleep(UNFINISHED_BUDGET_MS, undefined, patience).catch(() => {}),
      ])
      patience.abort()
    }
    await actor.pending.store().catch((error: unknown) => actor.hooks.notifier.cannotWrite(error))
    if (!sessionEnds || isSubagent(actor.agent) || actor.start !== 'done') return
    const { runs } = await actor.judge({ kind: 'session-end', reason: 'other' }, deadline)
    for (const { hook, result } of runs) {
      if (result.status === 'cancelled')
        actor.hooks.notifier.tell('error', `${hookName(hook)} was stopped: DSH allows five seconds to shut down.`)
    }
    await actor.pending.store().catch(() => {})
  }
  return (actor.ending ??= end().catch((error: unknown) =>
    actor.report('Hookbridge failed while the session ended', error),
  ))
}
