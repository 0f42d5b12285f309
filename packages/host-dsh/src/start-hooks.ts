import { mergeVerdicts, NO_VERDICT, type Occurrence, type Verdict } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from './actor.ts'
import { isSubagent } from './tracker.ts'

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
  if (verdicts) actor.beforeNextRequest = actor.beforeNextRequest.filter((work) => !waiting.includes(work))
  return mergeVerdicts(verdicts ?? [])
}
