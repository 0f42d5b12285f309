import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { codex } from '@dsh-hookbridge/dialect-codex'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { before, hookFor, SCENE } from '../../hook-protocol/tests/fixtures.ts'
import { toArguments, toToolCall } from '../src/tools/calls.ts'
import { exportsAsPowerShell } from '../src/tools/shell-exports.ts'

const words = fc.string({ minLength: 1 })
const path = fc.stringMatching(/^(\/[a-z 界]{1,5}){1,3}$/)
const count = fc.integer({ min: 1, max: 99 })
const escalation = { sandbox_permissions: fc.constant('danger-full-access'), justification: words }
const tool = (
  name: string,
  required: Record<string, fc.Arbitrary<unknown>>,
  optional: Record<string, fc.Arbitrary<unknown>> = {},
) =>
  fc.tuple(
    fc.constant(name),
    fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true }),
  )
const editor = (command: string, fields: Record<string, fc.Arbitrary<unknown>>) =>
  tool('str_replace_editor', { command: fc.constant(command), path, ...fields })

const calls = fc.oneof(
  ...['bash', 'pwsh'].map((name) =>
    tool(
      name,
      { command: words, description: words },
      { timeoutMs: count, workdir: path, run_in_background: fc.boolean(), ...escalation },
    ),
  ),
  tool('bash', { command: words }),
  tool('read', { file_path: path }, { offset: count, limit: count }),
  tool('write', { file_path: path, content: fc.string() }, escalation),
  tool(
    'edit',
    { file_path: path, old_string: words, new_string: fc.string() },
    { replace_all: fc.boolean(), ...escalation },
  ),
  tool('glob', { pattern: words }, { path }),
  tool('grep', { pattern: words }, { path, include: words }),
  tool('web_search', { queries: fc.array(words, { minLength: 1 }) }),
  tool('subagent', { description: words, prompt: words }, { run_in_background: fc.boolean() }),
  tool('todo_write', {
    todos: fc.array(fc.record({ content: words, status: fc.constant('pending') }, { noNullPrototype: true })),
  }),
  tool('mcp__server__tool', { anything: words }),
  editor('view', { view_range: count.map((first) => [first, first + 3]) }),
  editor('create', { file_text: fc.string() }),
  editor('str_replace', { old_str: words, new_str: fc.string() }),
  editor('insert', { insert_line: count, new_str: words }),
)

describe.for([claudeCode, codex])('a $title hook that gives its input back', (dialect) => {
  it("leaves DSH's arguments as they were", async () => {
    await fc.assert(
      fc.property(calls, ([name, native]) => {
        const occurrence = before(toToolCall('id', name, native, SCENE))
        const updatedInput = dialect.payload('PreToolUse', occurrence, SCENE).tool_input
        const stdout = JSON.stringify({
          hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput },
        })
        const { call } = dialect.decode(
          { status: 'exited', code: 0, stdout, stderr: '' },
          { hook: hookFor(dialect, 'PreToolUse'), occurrence, scene: SCENE },
        )
        expect(call && toArguments(call, native)).toEqual(native)
      }),
      { numRuns: 1000 },
    )
  })
})

it('refuses a rewrite that the editor cannot carry out', () => {
  const native = { command: 'str_replace', path: '/a', old_str: 'a', new_str: 'b' }
  const call = toToolCall('id', 'str_replace_editor', native, SCENE)
  expect(() => toArguments({ ...call, args: { ...call.args, replaceAll: true } }, native)).toThrow('every occurrence')
})

it('turns exports into PowerShell that keeps references and runs nothing', () => {
  expect(exportsAsPowerShell(`export PATH="/x:\${PATH}"\nexport A='$(no) $B'\necho skipped`)).toBe(
    `$env:PATH = '/x:' + $env:PATH + ''\n$env:A = '$(no) $B'`,
  )
})
