import { type Executor, judgementOf, type ModelHandler, parseJson, questionOf } from '@dsh-hookbridge/hook-protocol'

const INSTRUCTIONS = `You are judging for a hook, not carrying on the conversation. Call no tool. Answer with one JSON object and nothing else:
{"ok": true} if the condition above is met, or {"ok": false, "reason": "why not"} if it is not.
Add "impossible": true if it can never be met.`

/** Models often put their JSON in a code fence, with a sentence around it. */
function jsonIn(answer: string): unknown {
  return parseJson(answer).value ?? parseJson(/```(?:json)?([^]*?)```/i.exec(answer)?.[1] ?? '').value
}

/** Asks the host's model for a verdict, in one call with no tools. */
export function promptExecutor(): Executor<ModelHandler<'prompt'>> {
  return {
    type: 'prompt',
    async run(job) {
      if (!job.host.askModel) return { status: 'failed', problem: 'needs a model, and there is none here' }
      return judgementOf(jsonIn(await job.host.askModel(questionOf(job, INSTRUCTIONS))))
    },
  }
}
