import type { Job, McpHandler } from '@dsh-hookbridge/hook-protocol'
import { expect, it } from 'vitest'
import { fillFields } from '../src/fill-fields.ts'
import { mcpExecutor } from '../src/index.ts'

const payload = { tool_input: { command: '${tool_name}', lines: [1] }, tool_name: 'Bash' }

it('fills fields in as text, and does not read what it filled in', () => {
  const template = { a: ['${tool_input.command}', '${tool_input.lines}'], b: '[${absent.field}${constructor}]' }
  expect(fillFields(template, payload, false)).toEqual({ a: ['${tool_name}', '[1]'], b: '[]' })
})

it("strictly, keeps a whole field's type and refuses a missing one", () => {
  expect(fillFields('${tool_input.lines}', payload, true)).toEqual([1])
  expect(() => fillFields('${absent}', payload, true)).toThrow('${absent}')
})

it('fails where the host has no MCP client', async () => {
  expect(await mcpExecutor().run({ host: {} } as Job<McpHandler>)).toEqual({
    status: 'failed',
    problem: expect.stringContaining('MCP client'),
  })
})
