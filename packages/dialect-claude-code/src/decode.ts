import {
  exitProblem,
  type Firing,
  type JsonObject,
  type Outcome,
  type RunResult,
  strayDecision,
} from '@dsh-hookbridge/hook-protocol'
import { type ClaudeEvent, EVENTS } from './events.ts'
import { readStdout, type Stdout } from './output.ts'
import { withOutput } from './responses.ts'
import { withInput } from './tools.ts'
import { contextOf, feedbackOf, haltContext, quoted, RETRY_CONTEXT, rewakeContext } from './wording.ts'

type Exited = Extract<RunResult, { status: 'exited' }>
type Json = NonNullable<Stdout['json']>

/** How an interpreter, which also exits 2, says that its script is not there. */
const MISSING_SCRIPT = /no such file|can't open/i

const specOf = ({ hook }: Firing) => EVENTS[hook.event] as ClaudeEvent

/** `said` is the reason as the model gets it, where that differs. */
export function refuse(reason: string, firing: Firing, said = reason): Outcome {
  const { block } = specOf(firing)
  if (!block) return {}
  if (block === 'end-turn') return { halt: reason, context: [haltContext(said, firing)] }
  return { decision: 'deny', reason, feedback: feedbackOf(block, said, firing) }
}

function failure(problem: string, firing: Firing): Outcome {
  const blocks = firing.hook.handler.failureBlocks && !firing.late && !specOf(firing).ignoresOnFailure
  const said = quoted(firing, `failed; blocking because onFailure is "block"\nThe hook ${problem}`)
  return { ...(blocks && refuse(`The hook ${problem}`, firing, said)), problem }
}

export function decode(result: RunResult, firing: Firing): Outcome {
  if (result.status === 'failed') return failure(result.problem, firing)
  if (result.status === 'judged') return fromJudgement(result, firing)
  if (result.status !== 'exited') return {}
  const stdout = readStdout(result.stdout, firing.hook.event, specOf(firing))
  return firing.late ? fromBackground(result, stdout, firing) : fromExit(result, stdout, firing)
}

function fromExit(result: Exited, { plain, json, problem }: Stdout, firing: Firing): Outcome {
  const outcome: Outcome = json ? { ...fromJson(json, firing), answered: true } : {}
  if (result.code === 2) return outcome.decision === 'deny' ? outcome : { ...outcome, ...fromExit2(result, firing) }
  if (problem) return json ? outcome : failure(problem, firing)
  if (result.code !== 0)
    return outcome.decision === 'deny' ? outcome : { ...outcome, ...failure(exitProblem(result), firing) }
  if (json) return result.outputHeld ? withoutHeldContext(outcome, firing) : outcome
  if (plain && specOf(firing).plainStdoutIsContext) return { context: [contextOf('stdout', plain, firing)] }
  return strayDecision(plain ?? '')
}

function fromExit2(result: Exited, firing: Firing): Outcome {
  const { block, ignoresExit2 } = specOf(firing)
  const stderr = result.stderr.trim()
  const forgives = block === 'continue' || (firing.occurrence.kind === 'prompt' && firing.hook.origin.plugin)
  const scriptIsMissing = forgives && !result.stdout.trim() && MISSING_SCRIPT.test(stderr)
  if (!block || ignoresExit2 || scriptIsMissing) return { problem: exitProblem(result) }
  const said = quoted(firing, stderr || 'No stderr output')
  return refuse(stderr || 'It exited with code 2 and gave no reason.', firing, said)
}

/** A child that still holds stdout could have written what is on it, so context around a call is not believed. */
function withoutHeldContext(outcome: Outcome, firing: Firing): Outcome {
  if (!('call' in firing.occurrence) || !outcome.context?.length || outcome.decision === 'deny') return outcome
  const problem = 'left a child process holding its output, so its context was ignored'
  const blocked = specOf(firing).block === 'refuse-call' && refuse(`The hook ${problem}`, firing)
  return { ...outcome, ...blocked, context: [], problem }
}

function fromBackground(result: Exited, { json, problem }: Stdout, firing: Firing): Outcome {
  const texts = [json?.specific.additionalContext, json?.systemMessage].flatMap((text) => text || [])
  const context = texts.map((text) => contextOf('json', text, firing))
  if (result.code === 2 && firing.hook.handler.background === 'rewake') {
    return { wakes: true, context: [rewakeContext(result.stderr.trim() || result.stdout.trim(), firing), ...context] }
  }
  return { context, userMessage: json?.systemMessage, problem: result.code === 0 ? problem : exitProblem(result) }
}

function fromJudgement({ ok, reason, impossible }: Extract<RunResult, { status: 'judged' }>, firing: Firing): Outcome {
  const { block, ignoresExit2 } = specOf(firing)
  const { handler } = firing.hook
  if (ok || ignoresExit2 || (impossible && block === 'continue')) return {}
  if (handler.type !== 'prompt') return refuse(reason, firing, `Agent hook condition was not met: ${reason}`)
  const endsTurn = 'call' in firing.occurrence && specOf(firing).halts && !handler.continueOnBlock
  return { ...refuse(reason, firing, quoted(firing, reason)), ...(endsTurn && { halt: reason }) }
}

function fromJson(json: Json, firing: Firing): Outcome {
  const { specific } = json
  const spec = specOf(firing)
  const halt = json.continue === false && spec.halts ? json.stopReason || 'It gave no reason.' : undefined
  const context = [
    ...(specific.additionalContext ? [contextOf('json', specific.additionalContext, firing)] : []),
    ...(halt && 'call' in firing.occurrence ? [haltContext(halt, firing)] : []),
    ...(specific.retry ? [RETRY_CONTEXT] : []),
  ]
  const outcome: Outcome = {
    halt,
    context,
    userMessage: json.systemMessage || undefined,
    watchPaths: specific.watchPaths,
    sessionTitle: specific.sessionTitle,
    firstPrompt: specific.initialUserMessage,
    // Context from a Stop hook sends the model back just as a block does.
    ...(spec.block === 'continue' &&
      specific.additionalContext && { decision: 'deny', reason: specific.additionalContext }),
    ...(specific.displayContent !== undefined && { problem: 'set displayContent, which DSH cannot show' }),
  }
  return { ...outcome, ...rewriteOf(json, firing), ...decisionOf(json, firing) }
}

function decisionOf({ decision, reason, specific }: Json, firing: Firing): Outcome {
  const answer = specific.decision
  if (answer?.behavior === 'allow') return { decision: 'allow' }
  if (answer) {
    const message = answer.message || 'Permission denied by hook'
    return { decision: 'deny', reason: message, feedback: message, ...(answer.interrupt && { halt: message }) }
  }
  const spec = specOf(firing)
  const why = specific.permissionDecisionReason || reason
  const approves = decision === 'approve' && spec.output?.includes('permissionDecision')
  const stance = specific.permissionDecision ?? (approves ? 'allow' : undefined)
  if (stance === 'deny' || (decision === 'block' && !spec.ignoresExit2)) return refuse(why || 'Blocked by hook', firing)
  if (stance === 'defer') return { halt: why || 'It deferred the call.' }
  return stance ? { decision: stance, reason: why, feedback: stance === 'ask' ? why : undefined } : {}
}

function rewriteOf({ specific }: Json, { occurrence, scene }: Firing): Outcome {
  if (!('call' in occurrence)) return {}
  const { call } = occurrence
  const input: JsonObject | undefined = specific.updatedInput ?? specific.decision?.updatedInput
  if (input) return { call: withInput(call, input, scene) }

  const output = specific.updatedToolOutput ?? (call.kind === 'mcp' ? specific.updatedMCPToolOutput : undefined)
  if (output === undefined || output === null || !('result' in occurrence)) return {}
  const result = withOutput(call, occurrence.result, output)
  return result
    ? { result }
    : { problem: "gave an updatedToolOutput that does not have the shape of this tool's response, so it was ignored" }
}
