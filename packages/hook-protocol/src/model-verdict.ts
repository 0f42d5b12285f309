import type { Job, ModelQuestion, RunResult } from './executor.ts'
import type { ModelHandler } from './hook.ts'
import { asText, isObject, type JsonObject } from './json.ts'

/** What a model that judges for a hook has to answer. */
export const MODEL_VERDICT_SCHEMA: JsonObject = {
  type: 'object',
  properties: {
    ok: { type: 'boolean', description: 'Whether the condition is met.' },
    reason: { type: 'string', description: 'Why, if it is not.' },
    impossible: { type: 'boolean', description: 'True if it can never be met.' },
  },
  required: ['ok'],
  additionalProperties: false,
}

/** The handler's prompt with the payload in it, then `instructions`. */
export function questionOf(
  job: Job<ModelHandler<'prompt'> | ModelHandler<'agent'>>,
  instructions: string,
): ModelQuestion {
  const parts = job.handler.prompt.split('$ARGUMENTS')
  const prompt =
    parts.length > 1 ? parts.join(job.payloadText) : `${job.handler.prompt}\n\nARGUMENTS: ${job.payloadText}`
  return { text: `${prompt}\n\n${instructions}`, model: job.handler.model, signal: job.signal }
}

export function judgementOf(answer: unknown): RunResult {
  if (!isObject(answer) || typeof answer.ok !== 'boolean') {
    return { status: 'failed', problem: 'got an answer from the model that is no verdict' }
  }
  return { status: 'judged', ok: answer.ok, reason: asText(answer.reason), impossible: answer.impossible === true }
}
