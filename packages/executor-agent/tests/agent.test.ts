import type { HostServices, Job, ModelHandler } from '@dsh-hookbridge/hook-protocol'
import { expect, it } from 'vitest'
import { agentExecutor } from '../src/index.ts'

const run = (host: HostServices) =>
  agentExecutor().run({ handler: { prompt: '?' }, payloadText: '{}', host } as Job<ModelHandler<'agent'>>)

it("gives the subagent's verdict", async () => {
  expect(await run({ askAgent: async () => ({ ok: false, reason: 'untested' }) })).toMatchObject({
    status: 'judged',
    ok: false,
    reason: 'untested',
  })
})

it('fails, and so decides nothing, without a verdict or without subagents', async () => {
  expect([await run({ askAgent: async () => undefined }), await run({})]).toMatchObject([
    { status: 'failed' },
    { status: 'failed' },
  ])
})
