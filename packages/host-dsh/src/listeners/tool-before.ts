import { asText, mergeVerdicts, messageOf, type ToolCall, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { briefHookName, callText, hookName } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import type { Exec, PreDecision } from '../dsh.ts'
import { type CallState, newCallState } from '../tools/call-state.ts'
import { toArguments, toToolCall } from '../tools/calls.ts'
import { judgeFollowers, takeEarlyVerdict } from '../tools/early-verdicts.ts'
import { taskChanges } from '../tools/tasks.ts'
import { askHooks, askUser, wantedSandbox } from './approval.ts'

/** DSH's other policies on a call. `again` puts the call before all of them a second time. */
export interface Policies {
  next(): Promise<PreDecision>
  again(): Promise<PreDecision>
}

const deny = (reason: string): PreDecision => ({ kind: 'deny', reason: reason.toWellFormed() })
const haltDenial = (reason: string) => deny(`A hook ended the turn: ${reason}`)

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

async function judgeTasks(actor: Actor, exec: Exec, state: CallState): Promise<PreDecision | undefined> {
  if (state.call.kind !== 'todo') return undefined
  const verdicts: Verdict[] = []
  for (const change of taskChanges(state.call, actor.tracker.todos))
    verdicts.push(await actor.announce(change, exec.signal))
  return enforce(actor, exec, state, mergeVerdicts(verdicts))
}

/** Settles every approval that the call needs before its body runs, so that a rewrite still takes effect and DSH's policies judge it. */
async function approve(
  actor: Actor,
  exec: Exec,
  state: CallState,
  verdict: Verdict,
  policies: Policies,
): Promise<PreDecision> {
  const { asks } = actor.facts.permissions
  const leavesSandbox = wantedSandbox(actor, state) !== undefined
  let mustAsk = verdict.decision === 'ask'
  let isGranted = verdict.decision === 'allow'
  state.mayLeaveSandbox = leavesSandbox && isGranted && liftsSandbox(actor, verdict)
  // As at home, a hook's own `ask` is not put to other hooks where no person could be asked.
  state.permissionSettled = state.mayLeaveSandbox || (mustAsk && actor.conversation.user.isHeadless)
  if (leavesSandbox && !asks)
    Object.assign(state, { refused: true, refusedUnasked: 'It needs approval, and this session never asks.' })

  async function consultHooks(): Promise<PreDecision | undefined> {
    const answer = await askHooks(actor, state, exec.signal)
    mustAsk = answer.decision === 'ask' || (mustAsk && answer.decision !== 'allow')
    isGranted = answer.decision === 'allow' || (isGranted && !answer.call)
    state.mayLeaveSandbox = leavesSandbox && answer.decision === 'allow'
    return enforce(actor, exec, state, answer)
  }

  const refusal = !state.permissionSettled && (mustAsk || (leavesSandbox && asks)) ? await consultHooks() : undefined
  let decision = refusal ?? (await policies.next())
  if (decision.kind === 'ask' && !isGranted && !state.permissionSettled && asks) {
    const judged = exec.arguments
    decision = (await consultHooks()) ?? (exec.arguments === judged ? decision : await policies.again())
  }
  if (decision.kind !== 'allow' && decision.kind !== 'ask') return decision
  if (mustAsk) return confirm(actor, exec, state, verdict, decision)
  if (decision.kind === 'ask' && !isGranted && !asks)
    state.refusedUnasked = 'It needs approval, and this session never asks.'
  return decision.kind === 'ask' && isGranted ? { kind: 'allow' } : decision
}

function liftsSandbox({ hooks }: Actor, { runs }: Verdict): boolean {
  const lifting = hooks.sets
    .filter(({ bridge }) => bridge.config.allowLiftsSandbox)
    .map(({ bridge }) => bridge.dialect.name)
  return runs.some(({ hook, outcome }) => outcome.decision === 'allow' && lifting.includes(hook.dialect))
}

async function confirm(
  actor: Actor,
  exec: Exec,
  state: CallState,
  verdict: Verdict,
  policy: PreDecision,
): Promise<PreDecision> {
  // In a panel, a long command would bury the question.
  const nameOf = verdict.reason && !actor.conversation.user.isHeadless ? briefHookName : hookName
  const askers =
    verdict.runs
      .filter(({ outcome }) => outcome.decision === 'ask')
      .map(({ hook }) => nameOf(hook))
      .join(' and ') || 'A hook'
  const why = actor.hooks.notifier.redacted(
    [`${askers} asks${verdict.reason ? `: ${verdict.reason}` : ' for your approval.'}`, policy.reason]
      .filter(Boolean)
      .join('\n'),
  )
  const outcome = await askUser(actor, state, why, exec.signal)
  if (outcome === 'allowed-once') return { kind: 'allow' }
  state.refusedUnasked = undefined
  if (outcome !== 'unavailable')
    return deny(
      `The user did not approve this call${verdict.feedback ? `, which a hook asked about: ${verdict.feedback}` : '.'}`,
    )
  actor.hooks.notifier.tell('error', `${callText(state.call)} was denied, because there is nobody to ask. ${why}`)
  return deny(verdict.feedback ?? 'A hook requires approval for this call, and there is nobody to give it.')
}
