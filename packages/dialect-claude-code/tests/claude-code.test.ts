import type { Occurrence, ToolCall } from '@dsh-hookbridge/hook-protocol'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { before, hookFor, SCENE, shellCall } from '../../hook-protocol/tests/fixtures.ts'
import { claudeCode } from '../src/index.ts'

const decode = (event: string, occurrence: Occurrence, stdout: string, code = 0) =>
  claudeCode.decode(
    { status: 'exited', code, stdout, stderr: '' },
    { hook: hookFor(claudeCode, event), occurrence, scene: SCENE },
  )
const says = (hookEventName: string, output: object) =>
  JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } })
const after = (call: ToolCall, facts: Record<string, unknown>): Occurrence => ({
  kind: 'tool-after',
  call,
  result: { text: '', isError: false, facts },
  durationMs: 1,
})
const meets = (rule: string, call: ToolCall) =>
  claudeCode.meetsCondition?.({
    hook: hookFor(claudeCode, 'PreToolUse', { if: rule }),
    occurrence: before(call),
    scene: SCENE,
  })

describe('decode', () => {
  it('says why a decision was lost', () => {
    const deny = says('PreToolUse', { permissionDecision: 'deny' })
    const outputs = [`Welcome\n${deny}`, '{"decision": oops}', says('PreToolUse', { permissionDecision: 'no' })]
    expect(outputs.map((stdout) => decode('PreToolUse', before(shellCall('ls')), stdout))).toEqual([
      { problem: expect.stringContaining('other text around its JSON') },
      { problem: expect.stringContaining('does not parse') },
      {
        problem: expect.stringContaining('permissionDecision must be one of "allow", "deny", "ask", "defer", got "no"'),
      },
    ])
  })

  it('ends the turn for defer, which DSH cannot hold a call for', () => {
    expect(
      decode('PreToolUse', before(shellCall('ls')), says('PreToolUse', { permissionDecision: 'defer' })).halt,
    ).toBeDefined()
  })

  it('never throws, on any event and any output', async () => {
    const keys = [
      'decision',
      'updatedInput',
      'updatedToolOutput',
      'additionalContext',
      'permissionDecision',
      'watchPaths',
    ]
    const kinds = ['shell', 'read', 'edit', 'glob', 'grep', 'fetch', 'search', 'agent', 'mcp', 'other'] as const
    await fc.assert(
      fc.property(
        fc.constantFrom(...Object.keys(claudeCode.events)),
        fc.constantFrom(...kinds),
        fc.oneof(fc.string(), fc.json(), fc.dictionary(fc.constantFrom(...keys), fc.jsonValue())),
        fc.integer({ min: 0, max: 3 }),
        (event, kind, output, code) => {
          const occurrence = after({ ...shellCall('ls'), kind }, {})
          expect(decode(event, occurrence, typeof output === 'string' ? output : says(event, output), code)).toBeTypeOf(
            'object',
          )
        },
      ),
      { numRuns: 2000 },
    )
  })
})

describe('payloads', () => {
  it.for([
    ['grep -q "a|b" file', 'PostToolUse'],
    ['ls | diff - file', 'PostToolUse'],
    ['grep a file && false', 'PostToolUseFailure'],
  ])('takes exit 1 of `%s` for %s', ([command = '', event]) => {
    const occurrence = after(shellCall(command), { exitCode: 1 })
    expect(
      Object.keys(claudeCode.events).filter(
        (name) => name.startsWith('PostToolUse') && claudeCode.events[name]?.when?.(occurrence, SCENE),
      ),
    ).toEqual([event])
  })

  it('cuts a leading cd only to the present folder', () => {
    const shown = (command: string) => claudeCode.payload('PreToolUse', before(shellCall(command)), SCENE).tool_input
    expect([shown('cd /app && ls'), shown('cd /app/x && ls')]).toEqual([
      { command: 'ls' },
      { command: 'cd /app/x && ls' },
    ])
  })

  it("fills a plugin's options into variables and the exec form, but never into shell code", () => {
    const plugin = { name: 'kit@shop', root: '/kit', dataDir: '/data', options: { 'api-url': '$(x)' } }
    const launch = (declared: Record<string, unknown>) => {
      const plain = hookFor(claudeCode, 'Stop', declared)
      const hook = { ...plain, origin: { ...plain.origin, plugin } }
      const variables = claudeCode.variables(hook, SCENE)
      return { variables, handler: claudeCode.expand(hook, variables) }
    }
    expect(launch({ args: ['${user_config.api-url}', '${CLAUDE_PLUGIN_ROOT}', '${HOME}'] })).toMatchObject({
      variables: { CLAUDE_PLUGIN_OPTION_API_URL: '$(x)' },
      handler: { args: ['$(x)', '/kit', '${HOME}'] },
    })
    expect(launch({ command: 'echo ${user_config.api-url}' }).handler).toMatchObject({
      command: 'echo ${user_config.api-url}',
    })
  })
})

describe('if rules', () => {
  it('matches WebFetch by domain', async () => {
    const call: ToolCall = {
      id: 'call',
      kind: 'fetch',
      nativeName: 'web_fetch',
      args: { url: 'https://docs.example.com/a' },
    }
    expect([
      await meets('WebFetch(domain:*.example.com)', call),
      await meets('WebFetch(domain:example.org)', call),
    ]).toEqual([true, false])
  })

  it('never throws, and never lets a plainly written command past its rule', async () => {
    const shellText = fc.string({ unit: fc.constantFrom(...'ab $(){}[]`\'"\\|&;<>*\n#!='.split('')) })
    await fc.assert(
      fc.asyncProperty(shellText, shellText, async (pattern, rest) => {
        expect(await meets(`Bash(${pattern})`, shellCall(rest))).toBeTypeOf('boolean')
        expect(
          await meets(`Write(${pattern})`, { ...shellCall(''), kind: 'write', args: { path: `/app/${rest}` } }),
        ).toBeTypeOf('boolean')
        expect(await meets('Bash(git push *)', shellCall(`true; git push x\n${rest}`))).toBe(true)
      }),
      { numRuns: 1000 },
    )
  })
})
