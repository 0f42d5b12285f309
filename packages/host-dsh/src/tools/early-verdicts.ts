import { isDeepStrictEqual } from 'node:util'
import { parseJson, type Verdict } from '@dsh-hookbridge/hook-protocol'
import type { Actor } from '../actor.ts'
import type { Exec } from '../dsh.ts'
import { type CallState, newCallState } from './call-state.ts'
import { toToolCall } from './calls.ts'

/** DSH's own default for calls in flight. */
const MOST_AT_ONCE = 10

export interface EarlyVerdict {
  readonly state: CallState
  readonly verdict: Promise<Verdict>
}

/**
 * DSH gates calls one after another even when it then runs them side by side. Both originals run the hooks of such calls
 * side by side too, so the hooks of the calls that follow this one in its reply are started now.
 */
export function judgeFollowers(actor: Actor, exec: Exec): void {
  const { reply } = actor.tracker
  if (reply.length < 2 || exec.parent || !actor.hooks.hears('tool-before')) return
  const tools = actor.host.get('tools')
  const isParallel = (call: Exec) => tools?.executionMode?.(call).kind === 'parallel'
  const index = reply.findIndex(({ id }) => id === exec.callId)
  if (index < 0 || !isParallel(exec)) return
  for (const { id = '', name = '', arguments: text = '' } of reply.slice(index + 1, index + MOST_AT_ONCE)) {
    if (actor.earlyVerdicts.has(id)) continue
    const args = parseJson(text || '{}').value
    if (id === exec.callId || !isParallel({ ...exec, callId: id, name, arguments: args })) return
    const state = newCallState(toToolCall(id, name, args, actor.folders), args)
    const verdict = actor.judge({ kind: 'tool-before', call: state.call }, exec.signal, state)
    verdict.catch(() => {}) // It is handled when its call's turn comes.
    actor.earlyVerdicts.set(id, { state, verdict })
  }
}

/** The verdict that was started for this very call, if one was. */
export function takeEarlyVerdict(actor: Actor, exec: Exec): EarlyVerdict | undefined {
  const early = actor.earlyVerdicts.get(exec.callId)
  actor.earlyVerdicts.delete(exec.callId)
  return early?.state.call.nativeName === exec.name && isDeepStrictEqual(early.state.arguments, exec.arguments)
    ? early
    : undefined
}
