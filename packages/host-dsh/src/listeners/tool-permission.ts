import type { Verdict } from '@dsh-hookbridge/hook-protocol'
import { briefHookName, callText, hookName } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import type { Exec, PreDecision } from '../dsh.ts'
import type { CallState } from '../tools/call-state.ts'
import { askHooks, askUser, wantedSandbox } from './approval.ts'
import { deny, enforce } from './enforce.ts'

/** DSH's other policies on a call. `again` puts the call before all of them a second time. */
export interface Policies {
  next(): Promise<PreDecision>
  again(): Promise<PreDecision>
}

/** Settles every approval that the call needs before its body runs, so that a rewrite still takes effect and DSH's policies judge it. */
export async function approve(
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
