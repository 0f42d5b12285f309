import { asObject, type Verdict } from '@dsh-hookbridge/hook-protocol'
import { callText, inert, oneLine } from '@dsh-hookbridge/runtime'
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

const isShell = ({ call }: CallState) => call.kind === 'shell' || call.kind === 'powershell'

/** The whole call, since a person is about to vouch for it. */
function shownCall(state: CallState, indent?: number): string {
  const { command, workdir } = state.call.args
  return isShell(state) && typeof command === 'string'
    ? `${typeof workdir === 'string' ? `(in ${workdir}) ` : ''}${command}`
    : JSON.stringify(state.arguments, null, indent)
}

/** The panel runs lines together, so each has to end as a sentence. */
const asSentences = (text: string) => text.trim().replace(/(?<=[^\s.!?:。！？：])$/gm, '.')

/**
 * DSH's panel prints only a shell command, and as the model wrote it. Any other call is therefore spelled out in the
 * reason, with its line breaks, and a rewritten one is not named by id.
 */
function requestFor({ tracker }: Actor, request: ApprovalRequest, state: CallState): ApprovalRequest {
  const { callId: _stale, reason = '', ...rest } = request
  const { call, rewritten } = state
  const ending = (text: string) => `${asSentences(reason)}\n${text}`.trimStart()
  if (rewritten)
    return { ...rest, reason: ending(`A hook rewrote this call. It will run as: ${oneLine(shownCall(state))}`) }
  if (!isShell(state)) return { ...rest, callId: call.id, reason: ending(`The call: ${callText(call)}`) }
  const isFromModel = tracker.reply.some(({ id }) => id === call.id)
  return { ...rest, callId: call.id, reason: isFromModel ? reason : ending(`The call: ${oneLine(shownCall(state))}`) }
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
      ? `${asSentences(why)}\nIt also asks to escalate the sandbox to ${sandbox}: ${String(asObject(state.arguments).justification)}`
      : why,
  )
  const toolName = state.call.nativeName
  const approval = actor.host.get('approval')
  if (approval && actor.facts.permissions.asks) {
    const outcome = await approval.request(requestFor(actor, { agent: actor.agent, toolName, reason, signal }, state))
    state.mayLeaveSandbox = !!sandbox && outcome === 'allowed-once'
    return outcome
  }
  // Under the "never ask" policy, and in subagents, DSH rejects approvals unheard, but it still carries questions.
  if (!actor.conversation.user.isHeadless) notifyOfPrompt(actor, toolName)
  const question = {
    header: state.rewritten ? 'Hooks: shown as a hook rewrote it' : 'Hooks',
    question: actor.main === actor ? `Run this ${toolName} call?` : `Let a subagent run this ${toolName} call?`,
    detail: codeBlock([reason, '', inert(shownCall(state, 1))]),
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
  return approval ? approval.request(requestFor(actor, request, state)) : delegate(actor, request, next)
}
