import { asObject, asText, NO_VERDICT } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from '../actor.ts'
import type { Exec, ExecResult, PostDecision } from '../dsh.ts'
import { textBlocks, textOf } from '../messages.ts'
import type { CallState } from '../tools/call-state.ts'
import { toReplacement, toToolResult } from '../tools/results.ts'
import { findSkill } from './skills.ts'
import { enforce } from './enforce.ts'
import { stateFor } from './tool-before.ts'

export const errorResult = (message: string): ExecResult => ({
  isError: true,
  error: { message },
  content: textBlocks(`Error: ${message}`),
})

/** Wraps a tool's body. Its after-hooks start the moment it ends, so those of calls that run side by side overlap. */
export async function aroundTool(actor: Actor, exec: Exec, next: () => Promise<ExecResult>): Promise<ExecResult> {
  let state = actor.calls.get(exec.callId)
  if (!state || state.arguments !== exec.arguments) {
    state = Object.assign(state ?? {}, stateFor(actor, exec))
    actor.calls.set(exec.callId, state)
    const refusal = await judgeLate(actor, exec, state)
    if (refusal) return errorResult(refusal)
  }
  const { call, arguments: args } = state
  const { signal } = exec
  const known = call.kind === 'todo' ? { before: actor.tracker.todos } : undefined
  const prefix = call.kind === 'shell' || call.kind === 'powershell' ? actor.conversation.exports.prefix(call.kind) : ''
  const startedAt = performance.now()
  state.dispatched = true
  if (prefix && typeof call.args.command === 'string')
    Reflect.set(exec, 'arguments', Object.freeze({ ...asObject(args), command: prefix + call.args.command }))
  let result: ExecResult
  try {
    result = await next()
  } finally {
    if (prefix) Reflect.set(exec, 'arguments', args)
  }
  if (state.refused || signal.aborted) return result
  state.result = toToolResult(call, result, known)
  if (actor.hooks.hears('tool-after')) {
    state.after = actor.announce(
      { kind: 'tool-after', call, result: state.result, durationMs: performance.now() - startedAt },
      signal,
      state,
    )
    state.after.catch(() => {}) // It is handled in `afterTool`.
  }
  return result
}

/** Another plugin let this call past our gate, or changed it behind the gate. Its guards still get their say, but only to stop it. */
async function judgeLate(actor: Actor, exec: Exec, state: CallState): Promise<string | undefined> {
  const verdict = await actor.announce({ kind: 'tool-before', call: state.call }, exec.signal, state)
  const refusal = enforce(actor, exec, state, { ...verdict, call: undefined })
  if (refusal || (verdict.decision !== 'ask' && (!verdict.call || state.rewritten))) return refusal?.reason
  const reason = 'A hook wanted to ask about this call or rewrite it, but another plugin had already let it through.'
  actor.hooks.notifier.tell('error', `${reason} The call was denied.`)
  return reason
}

export async function afterTool(
  actor: Actor,
  exec: Exec,
  result: ExecResult,
  next: () => Promise<PostDecision>,
): Promise<PostDecision> {
  const state = actor.calls.get(exec.callId)
  if (!state) return next()
  const { call, refusedUnasked } = state
  if (refusedUnasked && result.isError)
    await actor.announce({ kind: 'permission-denied', call, reason: refusedUnasked }, exec.signal, state)
  if (call.kind === 'skill' && !result.isError) {
    const { file } = await findSkill(actor, asText(call.args.name), exec.signal)
    if (file) await actor.conversation.invokeSkill(file, exec.signal)
  }
  const verdict = state.after ? await state.after : NO_VERDICT
  actor.turn.halt ??= verdict.halt
  if (verdict.feedback && !verdict.hidesResult) actor.pending.add([{ text: verdict.feedback }])

  const decision = await next()
  const { content: _content, value: _value, ...rest } = decision
  const feedback = verdict.hidesResult ? verdict.feedback : result.isError ? state.denial : undefined
  if (feedback) {
    state.result = undefined
    return { ...rest, kind: 'block', feedback: textBlocks(feedback) }
  }
  if (!verdict.result || decision.kind !== 'accept') return decision
  state.result = verdict.result
  return { ...rest, ...(toReplacement(call, verdict.result, result) ?? { content: textBlocks(verdict.result.text) }) }
}

export function onToolResult(actor: Actor, exec: Exec, result: ExecResult): void {
  const state = actor.calls.get(exec.callId)
  if (exec.parent) {
    actor.calls.delete(exec.callId)
    if (actor.turn.halt !== undefined) actor.halt(actor.turn.halt)
  } else if (state && actor.hooks.hears('tool-batch'))
    actor.turn.batch.push({ call: state.call, text: textOf(result.content) })
}

/** All the calls of one reply are done. */
export async function announceBatch(actor: Actor, signal: AbortSignal): Promise<void> {
  const calls = actor.turn.batch.splice(0)
  if (calls.length > 0 && actor.turn.halt === undefined)
    actor.turn.halt = (await actor.announce({ kind: 'tool-batch', calls }, signal)).halt
}
