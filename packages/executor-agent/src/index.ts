import {
  type Executor,
  judgementOf,
  MODEL_VERDICT_SCHEMA,
  type ModelHandler,
  questionOf,
} from '@dsh-hookbridge/hook-protocol'

const INSTRUCTIONS = `You are checking the condition above for a hook. Read what you need, in as few steps as you can; the conversation is in the
file at transcript_path. Then give your verdict: ok is true if the condition is met, and otherwise false, with a reason.`

/** Has a subagent that can only read look into the condition and give a verdict. */
export function agentExecutor(): Executor<ModelHandler<'agent'>> {
  return {
    type: 'agent',
    async run(job) {
      if (!job.host.askAgent) return { status: 'failed', problem: 'needs subagents, and there are none here' }
      return judgementOf(await job.host.askAgent(questionOf(job, INSTRUCTIONS), MODEL_VERDICT_SCHEMA))
    },
  }
}
