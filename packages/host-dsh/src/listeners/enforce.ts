import { messageOf, type ToolCall, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { callText } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import type { Exec, PreDecision } from '../dsh.ts'
import type { CallState } from '../tools/call-state.ts'
import { toArguments, toToolCall } from '../tools/calls.ts'

export const deny = (reason: string): PreDecision => ({ kind: 'deny', reason: reason.toWellFormed() })
export const haltDenial = (reason: string) => deny(`A hook ended the turn: ${reason}`)

/** Carries out a halt, a denial or a rewrite. Gives the denial, if it comes to one. */
export function enforce(actor: Actor, exec: Exec, state: CallState, verdict: Verdict): PreDecision | undefined {
  if (verdict.halt !== undefined) {
    actor.turn.halt ??= verdict.halt
    // A program that makes calls would otherwise run on.
    if (exec.parent) actor.halt(verdict.halt)
  }
  if (verdict.decision === 'deny') return deny(verdict.feedback ?? verdict.reason ?? 'A hook blocked this call.')
  if (verdict.halt !== undefined) return haltDenial(verdict.halt)
  return verdict.call && rewrite(actor, exec, state, verdict.call)
}

/** DSH does not promise that arguments can be replaced. If they cannot, the call must not run in its old form. */
function rewrite(actor: Actor, exec: Exec, state: CallState, call: ToolCall): PreDecision | undefined {
  try {
    const args = toArguments(call, exec.arguments)
    const isSame = JSON.stringify(args) === JSON.stringify(exec.arguments)
    exec.arguments = args
    if (exec.arguments !== args) throw new Error('DSH kept the old arguments')
    const final = toToolCall(exec.callId, exec.name, args, actor.folders)
    // Later hooks see the input as it was rewritten, without the description that was kept for DSH's sake.
    if (final.kind === call.kind && call.args.description === undefined && final.nativeArgs)
      delete final.args.description
    Object.assign(state, { call: final, arguments: args, rewritten: state.rewritten || !isSame })
    return undefined
  } catch (error) {
    actor.hooks.notifier.tell(
      'error',
      `${callText(state.call)} was denied, because a hook's rewrite of it could not be applied: ${messageOf(error)}`,
    )
    return deny(`A hook rewrote this call, and the rewrite could not be applied: ${messageOf(error)}`)
  }
}
