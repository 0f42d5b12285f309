// What is done while the model thinks or the user types, so that no tool call has to wait for it.
import type { OccurrenceKind } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from './actor.ts'
import { updateTranscripts } from './stage.ts'
import { isSubagent } from './tracker.ts'

const IDLE_NOTICE_MS = 60_000
/** Time for the request to leave first. */
const HEAD_START_MS = 3

const AROUND_CALLS: readonly OccurrenceKind[] = ['tool-before', 'tool-after', 'tool-batch']
const AROUND_REQUESTS: readonly OccurrenceKind[] = ['model-request-after', 'model-request-before']

export function onThinking(actor: Actor): void {
  actor.turn.thinking?.abort()
  const hooked = actor.hooks.sets.filter(({ lineup }) => lineup.active.length > 0)
  if (hooked.length === 0) return
  const { signal } = (actor.turn.thinking = new AbortController())
  setTimeout(() => {
    if (signal.aborted) return
    actor.runLog.flush()
    for (const set of hooked) updateTranscripts(actor, set)
    prepare(actor, [...AROUND_CALLS, isSubagent(actor.agent) ? 'subagent-stop' : 'stop', ...AROUND_REQUESTS], signal)
  }, HEAD_START_MS).unref()
}

export function onIdle(actor: Actor): void {
  void actor.track(actor.pending.store())
  const waitsForUser = !isSubagent(actor.agent) && !actor.conversation.user.isHeadless
  if (!waitsForUser) return
  prepare(actor, ['prompt', ...AROUND_CALLS, 'stop'])
  const idle = { kind: 'notification', about: 'idle', message: 'DSH is waiting for your input' } as const
  actor.idleTimer = setTimeout(() => actor.notify(idle), IDLE_NOTICE_MS).unref()
}

function prepare(actor: Actor, kinds: readonly OccurrenceKind[], signal?: AbortSignal): void {
  try {
    if (!actor.ending) actor.hooks.prepare(kinds, actor.facts, signal)
  } catch (error) {
    actor.report('Hooks could not be put on standby', error)
  }
}
