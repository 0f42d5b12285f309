import type { Job, ModelHandler, ModelQuestion } from '@dsh-hookbridge/hook-protocol'
import { expect, it } from 'vitest'
import { promptExecutor } from '../src/index.ts'

async function ask(prompt: string, answer: string) {
  let asked = ''
  const askModel = async ({ text }: ModelQuestion) => ((asked = text), answer)
  const result = await promptExecutor().run({
    handler: { prompt },
    payloadText: '{"a":"$& $ARGUMENTS"}',
    host: { askModel },
  } as Job<ModelHandler<'prompt'>>)
  return { asked, result }
}

it('puts the input in as text, or appends it', async () => {
  expect((await ask('Is $ARGUMENTS fine?', '')).asked).toContain('Is {"a":"$& $ARGUMENTS"} fine?')
  expect((await ask('Fine?', '')).asked).toContain('Fine?\n\nARGUMENTS: {"a"')
})

it.for([
  ['{"ok": false, "reason": "no"}', { status: 'judged', ok: false, reason: 'no' }],
  ['Sure.\n```JSON\n{"ok": true}\n```', { status: 'judged', ok: true }],
  ['{"ok": "yes"}', { status: 'failed' }],
] as const)('reads the answer %j', async ([answer, result]) => {
  expect((await ask('?', answer)).result).toMatchObject(result)
})
