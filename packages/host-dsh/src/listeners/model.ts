import { randomUUID } from 'node:crypto'
import { type FailureCause, lookUp, messageOf, type Occurrence } from '@dsh-hookbridge/hook-protocol'
import { inert } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import { keepRoute } from '../compat.ts'
import type { Chunk, Failure, Route, StreamOptions } from '../dsh.ts'
import { onThinking } from '../waiting.ts'
import { settleBeforeRequest } from '../start-hooks.ts'

const CAUSES: Record<string, FailureCause> = {
  AUTH: 'authentication',
  MISSING_CREDENTIAL: 'authentication',
  INVALID_CREDENTIAL: 'authentication',
  QUOTA: 'billing',
  RATE_LIMIT: 'rate-limit',
  SERVER: 'server',
  TIMEOUT: 'server',
  TRANSPORT: 'server',
  EMPTY_RESPONSE: 'server',
  INVALID_REQUEST: 'request',
  CONTEXT_WINDOW_EXCEEDED: 'request',
  UNKNOWN_MODEL: 'model',
  NO_ADAPTER: 'model',
}

export function onTurnError(actor: Actor, failure: Failure | undefined): void {
  actor.runLog.flush()
  if (failure)
    actor.notify({ kind: 'turn-failed', cause: lookUp(CAUSES, failure.code) ?? 'unknown', message: failure.message })
}

/** Wraps the model requests of an agent, where hooks watch them or may stop a compaction. */
export function aroundRequest(
  actor: Actor,
  options: StreamOptions,
  next: () => AsyncIterable<Chunk>,
): AsyncIterable<Chunk> {
  const compacts = options.purpose === 'compaction'
  if (options.purpose && !compacts) return next()
  if (compacts || actor.hooks.hears('model-request-before') || actor.hooks.hears('model-request-after'))
    return watched(actor, options, next)
  onThinking(actor)
  return next()
}

async function* watched(
  actor: Actor,
  { purpose, signal }: StreamOptions,
  next: () => AsyncIterable<Chunk>,
): AsyncIterable<Chunk> {
  const refusal = purpose && (await actor.track(refusalToCompact(actor, signal)))
  if (refusal) {
    yield {
      type: 'finish',
      reason: {
        kind: 'error',
        failure: { code: 'HOOK_BLOCKED', message: `A hook blocked the compaction: ${refusal}` },
      },
    }
    return
  }
  const request = {
    id: randomUUID(),
    attempt: purpose ? 1 : ++actor.turn.attempts,
    purpose: purpose ? 'compaction' : 'reply',
  } as const
  await actor.track(actor.announce({ kind: 'model-request-before', ...request }, signal))
  if (!purpose) onThinking(actor)
  let end: Pick<Occurrence<'model-request-after'>, 'status' | 'error' | 'usage'> = { status: 'cancelled' }
  try {
    for await (const chunk of next()) {
      const { usage = end.usage, reason } = chunk
      if (reason)
        end = reason.failure
          ? { status: reason.kind === 'aborted' ? 'cancelled' : 'failed', error: reason.failure.message }
          : { status: 'completed' }
      end = { ...end, usage }
      yield chunk
    }
  } catch (error) {
    end = { status: signal?.aborted ? 'cancelled' : 'failed', error: messageOf(error) }
    throw error
  } finally {
    actor.notify({ kind: 'model-request-after', ...request, ...end })
  }
}

async function refusalToCompact(actor: Actor, signal?: AbortSignal): Promise<string | undefined> {
  // DSH may compact twice running, and hooks should hear of the first one's end before the second begins.
  await Promise.all(actor.beforeNextRequest)
  const compaction = (actor.compaction ??= { trigger: 'auto', summary: '' })
  const { decision, reason, halt } = await (compaction.verdict ??= actor.announce(
    { kind: 'compact-before', trigger: compaction.trigger },
    signal,
  ))
  if (actor.tracker.turn !== undefined) actor.turn.halt ??= halt
  const refusal = halt ?? (decision === 'deny' ? reason : undefined)
  return refusal && actor.hooks.notifier.redacted(refusal)
}

/** After an overflow DSH compacts and retries with no step between, so the context of that compaction's hooks is logged here. */
export async function afterRequestError<Action extends { kind: string } | undefined>(
  actor: Actor,
  signal: AbortSignal,
  next: () => Promise<Action>,
) {
  const action = await next()
  if (action?.kind === 'retry' && actor.beforeNextRequest.length > 0) {
    actor.turn.halt ??= (await settleBeforeRequest(actor, signal)).halt
    for (const message of actor.pending.take())
      actor.agent.session.append('user/message', message, { surfaceOp: 'append' })
  }
  if (actor.turn.halt !== undefined) actor.halt(actor.turn.halt)
  return action
}

/** DSH has no event for picking a model, so a switch shows when the next request takes another route. */
export async function onRoute(actor: Actor, signal: AbortSignal, next: () => Promise<Route>): Promise<Route> {
  const route = await next()
  const old = actor.agent.session.requestHeader()?.config
  if (!old || actor.main !== actor || (old.provider === route.provider && old.model === route.model)) return route
  const change = { from: old.model, to: route.model }
  if (actor.turn.refusedModel === route.model || !(await allowsSwitch(actor, change, signal))) {
    actor.turn.refusedModel = route.model
    const kept = keepRoute(actor.agent, old)
    if (!kept) actor.halt(`A hook blocked the change of model to ${route.model}.`)
    return kept ?? route
  }
  await actor.announce({ kind: 'model-switch-after', ...change }, signal)
  return route
}

async function allowsSwitch(actor: Actor, change: { from: string; to: string }, signal: AbortSignal): Promise<boolean> {
  const { decision, reason = '' } = await actor.announce({ kind: 'model-switch-before', ...change }, signal)
  if (decision !== 'ask') return decision !== 'deny'
  const question = {
    header: 'Hook',
    question: inert(`Switch to ${change.to}? ${reason}`),
    options: [{ label: 'Switch' }, { label: `Keep ${change.from}` }],
  }
  const allowed = await actor.conversation.user.confirm(question, signal)
  if (allowed === undefined)
    actor.hooks.notifier.tell(
      'error',
      `The model stays ${change.from}: a hook asks about the change, and there is nobody to ask. ${reason}`,
    )
  return allowed === true
}
