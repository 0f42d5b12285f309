import { messageOf, type Occurrence } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from '../actor.ts'
import type { Actors } from '../actors.ts'
import { START_EVENTS } from '../compat.ts'
import type {
  Agent,
  ApprovalOutcome,
  ApprovalRequest,
  Chunk,
  Exec,
  ExecResult,
  Failure,
  Host,
  PostDecision,
  PreDecision,
  Route,
  Session,
  SessionEvent,
  StepDecision,
  StreamOptions,
} from '../dsh.ts'
import { onIdle } from '../waiting.ts'
import { startIfDue } from '../start-hooks.ts'
import { hookRequests } from '../services/model.ts'
import { onApproval } from './approval.ts'
import { afterRequestError, aroundRequest, onRoute, onTurnError } from './model.ts'
import { onSessionEvent } from './session-events.ts'
import { beforeStep, type Step } from './step.ts'
import { beforeStop } from './stop.ts'
import { afterTool, aroundTool, errorResult, onToolResult } from './tool-after.ts'
import { beforeTool } from './tool-before.ts'

type Next<T> = () => Promise<T>
type About = { readonly agent?: Agent }
type InTurn = About & { readonly signal: AbortSignal }

/** Attaches one listener to each DSH event, and gives the functions that detach them. */
export function listen(host: Host, actors: Actors): (() => unknown)[] {
  /**
   * Runs our part of a waterfall. What the listeners behind us throw passes through. A fault of our own is told to the user,
   * and then `fallback` decides: a call is refused, since its guards did not answer, and anything else goes on.
   */
  function guarded<T>(
    { agent }: About,
    next: Next<T>,
    ours: (actor: Actor, next: Next<T>) => Promise<T>,
    fallback?: (why: string, hasGoneOn: boolean) => T | undefined,
  ): Promise<T> {
    const actor = actors.of(agent)
    if (!actor) return next()
    let behind: Promise<T> | undefined
    const nextOnce = () => (behind ??= next())
    return ours(actor, nextOnce).catch(async (error: unknown) => {
      await behind
      actor.report('Hookbridge failed', error)
      return fallback?.(`Hookbridge could not check this call: ${messageOf(error)}`, !!behind) ?? nextOnce()
    })
  }

  function observe(actor: Actor | undefined, ours: (actor: Actor) => void): void {
    try {
      if (actor) ours(actor)
    } catch (error) {
      queueMicrotask(() => actor?.report('Hookbridge failed', error))
    }
  }

  function onStart({ agent, source }: About & { source?: Occurrence<'session-start'>['source'] }): void {
    observe(actors.of(agent), (actor) => {
      if (!source || actor.start) return
      actor.start = source === 'startup' && agent?.session.header.parentSession ? 'fork' : source
      void actor.track(startIfDue(actor, false))
    })
  }

  const rejudged = new WeakSet<Exec>()
  const listeners = {
    ...Object.fromEntries(START_EVENTS.map((event) => [event, onStart])),
    'agent/pre-step': (step: About & Step, next: Next<StepDecision>) =>
      guarded(step, next, (actor, rest) => beforeStep(actor, step, rest)),
    'agent/request': (at: InTurn, next: Next<Route>) =>
      guarded(at, next, (actor, rest) => onRoute(actor, at.signal, rest)),
    'agent/request-error': (at: InTurn, next: Next<{ kind: string } | undefined>) =>
      guarded(at, next, (actor, rest) => afterRequestError(actor, at.signal, rest)),
    'agent/turn-stopping': (at: InTurn) =>
      guarded(
        at,
        async () => {},
        (actor) => beforeStop(actor, at.signal),
      ),
    'agent/error': ({ agent, error }: About & { error?: { failure?: Failure } }) =>
      observe(actors.of(agent), (actor) => onTurnError(actor, error?.failure)),
    'agent/status': ({ agent, status }: About & { status: string }) =>
      observe(status === 'idle' ? actors.of(agent) : undefined, onIdle),
    'session/event': ({ id }: Session, event: SessionEvent) =>
      observe(actors.known(id), (actor) => onSessionEvent(actor, event)),
    'llm/stream'(options: StreamOptions, next: () => AsyncIterable<Chunk>) {
      const actor =
        options.sessionId && !hookRequests.has(options)
          ? actors.of(host.get('agents')?.get(options.sessionId))
          : undefined
      return actor ? aroundRequest(actor, options, next) : next()
    },
    'tools/pre-execute'(this: unknown, exec: Exec, next: Next<PreDecision>) {
      if (rejudged.delete(exec)) return next()
      const again = () => {
        rejudged.add(exec)
        return host.waterfall(this, 'tools/pre-execute', exec, async () => ({ kind: 'allow' })) as Promise<PreDecision>
      }
      return guarded(
        exec,
        next,
        (actor, rest) => beforeTool(actor, exec, { next: rest, again }),
        (reason) => ({ kind: 'deny', reason }),
      )
    },
    'approval/request': (request: ApprovalRequest, next: Next<ApprovalOutcome>) =>
      guarded(request, next, (actor, rest) => onApproval(actor, request, rest)),
    'tools/execute': (exec: Exec, next: Next<ExecResult>) =>
      guarded(
        exec,
        next,
        (actor, rest) => aroundTool(actor, exec, rest),
        (why, hasRun) => (hasRun ? undefined : errorResult(why)),
      ),
    'tools/post-execute': (exec: Exec, result: ExecResult, next: Next<PostDecision>) =>
      guarded(exec, next, (actor, rest) => afterTool(actor, exec, result, rest)),
    'tools/result': (exec: Exec, result: ExecResult) =>
      observe(actors.of(exec.agent), (actor) => onToolResult(actor, exec, result)),
  }
  // First in line, so that DSH's own policies see a call as hooks have rewritten it.
  return Object.entries(listeners).map(([event, listener]) => host.on(event, listener, { prepend: true }))
}
