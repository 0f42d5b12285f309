import {
  exitProblem,
  type Firing,
  isObject,
  LIMITS,
  lookUp,
  messageOf,
  nestsDeeperThan,
  type Outcome,
  parseJson,
  type RunResult,
  schemaProblem,
  strayDecision,
} from '@dsh-hookbridge/hook-protocol'
import { type BlockEffect, type CodexEvent, DEFAULT_CONTEXT_TOKENS, EVENTS } from './events.ts'
import { toolSubject, withInput } from './tools.ts'
import type { Output } from './validators.ts'
import { bounded, hookPrompt } from './wording.ts'

const specOf = ({ hook }: Firing) => EVENTS[hook.event] as CodexEvent

const EFFECTS: Record<BlockEffect, (reason: string, firing: Firing) => Outcome> = {
  'refuse-call': (reason, { occurrence }) => {
    const call = 'call' in occurrence ? occurrence.call : undefined
    const isCommand = !call || ['shell', 'powershell', 'write', 'edit'].includes(call.kind)
    const feedback = isCommand
      ? `Command blocked by PreToolUse hook: ${reason}`
      : `Tool call blocked by PreToolUse hook: ${reason}. Tool: ${toolSubject(call).names[0]}`
    return { decision: 'deny', reason, feedback }
  },
  'refuse-approval': (reason) => ({ decision: 'deny', reason, feedback: reason }),
  drop: (reason) => ({ decision: 'deny', reason }),
  'replace-result': (reason) => ({ decision: 'deny', reason, feedback: reason, hidesResult: true }),
  continue: (reason, firing) => ({
    decision: 'deny',
    reason,
    feedback: hookPrompt(bounded(reason, DEFAULT_CONTEXT_TOKENS, firing), firing),
  }),
  'end-turn': (reason) => ({ halt: reason }),
}

const effect = (kind: BlockEffect | undefined, reason: string, firing: Firing): Outcome =>
  kind ? EFFECTS[kind](reason, firing) : {}

export const refuse = (reason: string, firing: Firing): Outcome => effect(specOf(firing).failure, reason, firing)

/** A failed run is void as a whole. */
function failure(problem: string, firing: Firing): Outcome {
  const blocked =
    firing.hook.handler.failureBlocks &&
    refuse(`${firing.hook.event} hook failed. This hook is configured to block continuation on failure.`, firing)
  return { ...blocked, problem }
}

export function decode(result: RunResult, firing: Firing): Outcome {
  const outcome = fromResult(result, firing)
  if (!firing.late) return outcome
  const { context, userMessage, problem } = outcome
  return { context, userMessage, problem, extendsTurn: !!context?.length }
}

function fromResult(result: RunResult, firing: Firing): Outcome {
  if (result.status === 'failed') return failure(result.problem, firing)
  if (result.status !== 'exited') return {}
  const spec = specOf(firing)
  if (result.code === 2 && spec.block) {
    const reason = result.stderr.trim()
    return reason
      ? effect(spec.block, reason, firing)
      : failure('exited with code 2 but wrote no reason to stderr, so it did not block', firing)
  }
  if (result.code !== 0) return failure(exitProblem(result), firing)

  // Unlike JavaScript, Codex does not count a byte order mark as white space.
  const text = result.stdout.replace(/^[^\S\uFEFF]+/, '').trimEnd()
  if (!text || !spec.output) return {}
  const voided = (why: string) => failure(`had its output voided: ${why}`, firing)
  if (!/^[{[]/.test(text)) {
    if (spec.plainStdout === 'fails') return voided('it is not JSON')
    return spec.plainStdout ? contextOf(text, firing) : strayDecision(text)
  }
  const { value, error } = parseJson(text)
  if (!isObject(value)) return voided(`it opens like JSON but is not one JSON object${error ? ` (${error})` : ''}`)
  if (nestsDeeperThan(LIMITS.nesting, value)) return voided(`it nests deeper than ${LIMITS.nesting} levels`)
  if (!spec.output(value))
    return voided(
      schemaProblem(spec.output.errors)
        .replace(/^\./, '')
        .replace(/^(?=has|lacks)/, 'it '),
    )
  const named = (value as Output).hookSpecificOutput?.hookEventName
  if (named && !lookUp(EVENTS, named)) return voided(`hookEventName ${JSON.stringify(named)} is no event`)
  const [reason] = spec.restrictions?.find(([, applies]) => applies(value)) ?? []
  return reason ? voided(reason) : fromOutput(value, firing)
}

function contextOf(text: string | null | undefined, firing: Firing): Outcome {
  const tokens = firing.hook.handler.contextLimit ?? DEFAULT_CONTEXT_TOKENS
  return text ? { context: [{ text: bounded(text, tokens, firing) }] } : {}
}

function fromOutput(output: Output, firing: Firing): Outcome {
  return {
    ...contextOf(output.hookSpecificOutput?.additionalContext, firing),
    userMessage: output.systemMessage || undefined,
    ...decisionOf(output, firing),
  }
}

function decisionOf(output: Output, firing: Firing): Outcome {
  const { block, stop } = specOf(firing)
  const {
    decision: answer,
    permissionDecision,
    permissionDecisionReason,
    updatedInput,
  } = output.hookSpecificOutput ?? {}
  if (output.continue === false && stop) {
    const reason =
      (stop === block && output.reason?.trim()) || output.stopReason || `${firing.hook.event} hook stopped execution`
    return effect(stop, reason, firing)
  }
  if (answer?.behavior === 'allow') return { decision: 'allow' }
  if (answer) return effect(block, answer.message?.trim() || 'PermissionRequest hook denied approval', firing)
  if (permissionDecision === 'deny') return effect(block, permissionDecisionReason?.trim() ?? '', firing)
  if (permissionDecision === 'allow') return rewriteOf(updatedInput, firing)
  return output.decision === 'block' ? effect(block, output.reason?.trim() ?? '', firing) : {}
}

/** A rewrite that cannot be carried out denies the call: its old form is what the hook did not want. */
function rewriteOf(input: unknown, firing: Firing): Outcome {
  const { occurrence, scene } = firing
  if (!('call' in occurrence)) return {}
  try {
    return { call: withInput(occurrence.call, input, scene) }
  } catch (error) {
    return refuse(`The hook's rewrite of this call cannot be used: ${messageOf(error)}.`, firing)
  }
}
