import { asText, mergeVerdicts, type Verdict } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from '../actor.ts'
import type { Exec, PreDecision } from '../dsh.ts'
import { type CallState, newCallState } from '../tools/call-state.ts'
import { toToolCall } from '../tools/calls.ts'
import { judgeFollowers, takeEarlyVerdict } from '../tools/early-verdicts.ts'
import { taskChanges } from '../tools/tasks.ts'
import { deny, enforce, haltDenial } from './enforce.ts'
import { approve, type Policies } from './tool-permission.ts'

export function stateFor(actor: Actor, exec: Exec): CallState {
  return newCallState(toToolCall(exec.callId, exec.name, exec.arguments, actor.folders), exec.arguments)
}

/** The gate on every tool call. */
export async function beforeTool(actor: Actor, exec: Exec, policies: Policies): Promise<PreDecision> {
  if (actor.conversation.loading) await actor.conversation.loading
  const early = takeEarlyVerdict(actor, exec)
  const state = early?.state ?? stateFor(actor, exec)
  state.arguments = exec.arguments
  actor.calls.set(exec.callId, state)
  actor.turn.stopBlocks.clear()
  if (actor.turn.halt !== undefined) return haltDenial(actor.turn.halt)

  const fault = early ? undefined : faultOf(actor, exec, state)
  const judging =
    early?.verdict ?? actor.judge({ kind: 'tool-before', call: state.call, willFail: !!fault }, exec.signal, state)
  judgeFollowers(actor, exec)
  const verdict = await judging
  actor.pending.add(verdict.context)
  const refusal =
    enforce(actor, exec, state, verdict) ??
    (fault && !state.rewritten ? deny(fault) : await judgeTasks(actor, exec, state))
  return refusal ?? approve(actor, exec, state, verdict, policies)
}

/** Why a call that hooks would see is certain to fail. A dialect may skip its hooks for such a call, so it is then never run. */
function faultOf(actor: Actor, exec: Exec, { call, readFile }: CallState): string | undefined {
  const wants = (willFail: boolean) =>
    actor.hooks.sets.filter((set) => set.select({ kind: 'tool-before', call, willFail }, actor.facts).length > 0).length
  if (call.kind !== 'edit' || wants(false) === wants(true)) return undefined
  const [oldText, file] = [asText(call.args.oldText), readFile(asText(call.args.path))].map((text) =>
    text?.replaceAll('\r\n', '\n'),
  )
  const isAbsent = oldText && file !== undefined && !file.includes(oldText)
  return isAbsent
    ? `the text to replace was not found in ${asText(call.args.path)}, so ${exec.name} changed nothing`
    : undefined
}

async function judgeTasks(actor: Actor, exec: Exec, state: CallState): Promise<PreDecision | undefined> {
  if (state.call.kind !== 'todo') return undefined
  const verdicts: Verdict[] = []
  for (const change of taskChanges(state.call, actor.tracker.todos))
    verdicts.push(await actor.announce(change, exec.signal))
  return enforce(actor, exec, state, mergeVerdicts(verdicts))
}
