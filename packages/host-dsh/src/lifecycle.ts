import { setTimeout as sleep } from 'node:timers/promises'
import {
  mergeVerdicts,
  NO_VERDICT,
  type Occurrence,
  type OccurrenceKind,
  type Verdict,
} from '@dsh-hookbridge/hook-protocol'
import { hookName } from '@dsh-hookbridge/runtime'
import type { Actor } from './actor.ts'
import { isSubagent } from './tracker.ts'

/** DSH ends the process five seconds after it starts to shut down. */
const EXIT_BUDGET_MS = 4500
const UNFINISHED_BUDGET_MS = 2500
const IDLE_NOTICE_MS = 60_000
/** Time for the request to leave before processes are started. */
const PREPARE_DELAY_MS = 3

const WHILE_THINKING: readonly OccurrenceKind[] = ['tool-before', 'tool-after', 'tool-batch']

function holdNextRequest(actor: Actor, work: Promise<Verdict>): void {
  actor.beforeNextRequest.push(actor.track(work).then((verdict) => verdict ?? NO_VERDICT))
}

/** Starts the start hooks if they are due. With a trust question open they wait for the answer, unless `now`. */
export async function startIfDue(actor: Actor, now: boolean): Promise<void> {
  const { conversation } = actor
  await conversation.loading
  const source = actor.start
  if (!source || source === 'done' || (!now && conversation.trust.next)) return
  actor.start = 'done'
  const occurrence: Occurrence = isSubagent(actor.agent)
    ? { kind: 'subagent-start' }
    : { kind: 'session-start', source }
  holdNextRequest(actor, actor.announce(occurrence))
  if (actor.pending.owesCompactionStart) holdNextRequest(actor, startAfterCompaction(actor))
}

async function startAfterCompaction(actor: Actor): Promise<Verdict> {
  const verdict = await actor.announce({ kind: 'session-start', source: 'compact' })
  actor.pending.owesCompactionStart = false
  return verdict
}

/** Each dialect hears of a finished compaction, and of the fresh start, in its own order. */
export function afterCompaction(actor: Actor, done: Occurrence<'compact-after'>): void {
  const occurrences = { 'compact-after': done, 'session-start': { kind: 'session-start', source: 'compact' } } as const
  async function announce(): Promise<Verdict> {
    await actor.conversation.loading
    actor.pending.owesCompactionStart = actor.hooks.wants(occurrences['session-start'], actor.facts)
    const verdicts: Verdict[] = []
    await Promise.all(
      actor.hooks.sets.map(async (set) => {
        for (const kind of set.bridge.dialect.afterCompaction)
          verdicts.push(await actor.announce(occurrences[kind], undefined, undefined, [set]))
      }),
    )
    if (!verdicts.some(({ runs }) => runs.some(({ result }) => result.status === 'cancelled')))
      actor.pending.owesCompactionStart = false
    if (actor.tracker.turn === undefined) await actor.pending.store()
    return mergeVerdicts(verdicts)
  }
  holdNextRequest(actor, announce())
}

/** Waits for the hooks that the next request depends on, unless the turn is cancelled first. */
export async function settleBeforeRequest(actor: Actor, signal: AbortSignal): Promise<Verdict> {
  const waiting = [...actor.beforeNextRequest]
  if (waiting.length === 0 || signal.aborted) return NO_VERDICT
  const cancelled = Promise.withResolvers<undefined>()
  const cancel = () => cancelled.resolve(undefined)
  signal.addEventListener('abort', cancel)
  const verdicts = await Promise.race([Promise.all(waiting), cancelled.promise])
  signal.removeEventListener('abort', cancel)
  if (verdicts) actor.beforeNextRequest.splice(0, waiting.length)
  return mergeVerdicts(verdicts ?? [])
}

/** Ends the turn as a hook's doing. Queued prompts stay queued. */
export function haltNow(actor: Actor, reason: string): void {
  actor.agent.cancel({ kind: 'hook', reason: actor.hooks.notifier.redacted(reason) }, { keepInbox: true })
}

/** While the model thinks, processes are started for the hooks that its reply may need. */
export function onThinking(actor: Actor): void {
  actor.turn.thinking?.abort()
  const { signal } = (actor.turn.thinking = new AbortController())
  const kinds = [
    ...WHILE_THINKING,
    isSubagent(actor.agent) ? 'subagent-stop' : 'stop',
    'model-request-after',
    'model-request-before',
  ] as const
  const useTheWait = () => {
    if (!signal.aborted) actor.runLog.flush()
    prepare(actor, kinds, signal)
  }
  if (actor.hooks.sets.some(({ lineup }) => lineup.active.length > 0)) setTimeout(useTheWait, PREPARE_DELAY_MS).unref()
}

export function onIdle(actor: Actor): void {
  void actor.track(actor.pending.store())
  const waitsForUser = !isSubagent(actor.agent) && !actor.conversation.user.isHeadless
  if (!waitsForUser) return
  prepare(actor, ['prompt', ...WHILE_THINKING, 'stop'])
  const idle = { kind: 'notification', about: 'idle', message: 'DSH is waiting for your input' } as const
  actor.idleTimer = setTimeout(() => actor.notify(idle), IDLE_NOTICE_MS).unref()
}

function prepare(actor: Actor, kinds: readonly OccurrenceKind[], signal?: AbortSignal): void {
  try {
    if (!signal?.aborted && !actor.ending) actor.hooks.prepare(kinds, actor.facts, signal)
  } catch (error) {
    actor.report('Hooks could not be put on standby', error)
  }
}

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
