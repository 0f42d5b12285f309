import { asObject, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { inert } from '@dsh-hookbridge/runtime'
import type { Actor } from '../actor.ts'
import type { ApprovalOutcome, ApprovalRequest } from '../dsh.ts'
import type { CallState } from '../tools/call-state.ts'
import { codeBlock } from '../user-channel.ts'

const SANDBOXES = ['read-only', 'workspace-write', 'danger-full-access']
const CAN_ASK_TO_LEAVE = ['bash', 'pwsh', 'write', 'edit']

/** The wider sandbox that a call asks for, if DSH is going to put that to the user. */
export function wantedSandbox(actor: Actor, { call, arguments: args }: CallState): string | undefined {
  const { sandbox_permissions: mode, justification } = asObject(args)
  if (typeof mode !== 'string' || !justification || !CAN_ASK_TO_LEAVE.includes(call.nativeName)) return undefined
  return SANDBOXES.indexOf(mode) > SANDBOXES.indexOf(actor.facts.permissions.sandbox) ? mode : undefined
}

/** The whole call, since a person is about to vouch for it. */
function shownCall({ call, arguments: args }: CallState): string {
  const { command, workdir } = call.args
  const isShell = (call.kind === 'shell' || call.kind === 'powershell') && typeof command === 'string'
  return inert(
    isShell ? `${command}${typeof workdir === 'string' ? `\n(in ${workdir})` : ''}` : JSON.stringify(args, null, 1),
  )
}

/** DSH's panel prints a call as the model wrote it. A rewritten one is therefore spelled out in the reason, and not named by id. */
function requestFor(request: ApprovalRequest, state: CallState): ApprovalRequest {
  if (!state.rewritten) return { ...request, callId: state.call.id }
  const { callId: _stale, reason, ...rest } = request
  return {
    ...rest,
    reason: `${reason ? `${reason}\n` : ''}A hook rewrote this call. It will run as: ${shownCall(state)}`,
  }
}

/** Puts a hook's `ask` to the user. An approval also covers the call's request to leave the sandbox, which it names. */
export async function askUser(
  actor: Actor,
  state: CallState,
  why: string,
  signal: AbortSignal,
): Promise<ApprovalOutcome> {
  const sandbox = actor.facts.permissions.asks && wantedSandbox(actor, state)
  const reason = inert(
    sandbox
      ? `${why}\nIt also asks to escalate the sandbox to ${sandbox}: ${String(asObject(state.arguments).justification)}`
      : why,
  )
  const toolName = state.call.nativeName
  const approval = actor.host.get('approval')
  if (approval && actor.facts.permissions.asks) {
    const outcome = await approval.request(requestFor({ agent: actor.agent, toolName, reason, signal }, state))
    state.mayLeaveSandbox = !!sandbox && outcome === 'allowed-once'
    return outcome
  }
  // Under the "never ask" policy, and in subagents, DSH rejects approvals unheard, but it still carries questions.
  if (!actor.conversation.user.isHeadless) notifyOfPrompt(actor, toolName)
  const question = {
    header: 'Hook',
    question: `Run this ${toolName} call?`,
    detail: codeBlock([reason, '', shownCall(state)]),
    options: [{ label: 'Allow once' }, { label: 'Reject' }],
  }
  const allowed = await actor.conversation.user.confirm(question, signal)
  return allowed === undefined ? 'unavailable' : allowed ? 'allowed-once' : 'rejected'
}

export function askHooks(actor: Actor, state: CallState, signal?: AbortSignal): Promise<Verdict> {
  state.permissionSettled = true
  return actor.announce({ kind: 'permission-request', call: state.call }, signal, state)
}

function notifyOfPrompt(actor: Actor, toolName: string): void {
  actor.notify({ kind: 'notification', about: 'permission', message: `DSH needs your permission to use ${toolName}` })
}

/** Every request for approval passes here on its way to the user, whoever made it. */
export async function onApproval(
  actor: Actor,
  request: ApprovalRequest,
  next: () => Promise<ApprovalOutcome>,
): Promise<ApprovalOutcome> {
  const state = actor.calls.get(request.callId ?? '')
  const outcome = await (state ? answerFor(actor, state, request, next) : delegate(actor, request, next))
  if (state && outcome !== 'allowed-once') state.refused = true
  if (state && outcome === 'unavailable') state.refusedUnasked = 'It needs approval, and there is nobody to ask.'
  return outcome
}

function delegate(
  actor: Actor,
  request: ApprovalRequest,
  next: () => Promise<ApprovalOutcome>,
): Promise<ApprovalOutcome> {
  notifyOfPrompt(actor, request.toolName)
  return next()
}

async function answerFor(
  actor: Actor,
  state: CallState,
  request: ApprovalRequest,
  next: () => Promise<ApprovalOutcome>,
): Promise<ApprovalOutcome> {
  if (state.dispatched && state.mayLeaveSandbox) {
    state.mayLeaveSandbox = false
    return 'allowed-once'
  }
  if (!state.permissionSettled) {
    const verdict = await askHooks(actor, state, request.signal)
    actor.turn.halt ??= verdict.halt
    state.denial = verdict.call
      ? 'A hook rewrote this call after it had been checked, which is too late to take effect.'
      : verdict.feedback
    if (verdict.call || verdict.decision === 'deny') return 'rejected'
    if (verdict.decision === 'allow') return 'allowed-once'
  }
  const approval = state.rewritten && actor.host.get('approval')
  return approval ? approval.request(requestFor(request, state)) : delegate(actor, request, next)
}
