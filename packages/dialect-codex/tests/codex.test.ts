import type { Scene, ToolCall } from '@dsh-hookbridge/hook-protocol'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { before, hookFor, SCENE, shellCall } from '../../hook-protocol/tests/fixtures.ts'
import { applyHunks } from '../src/hunks.ts'
import { codex, parsePatch, trustHash } from '../src/index.ts'

const sceneWith = (file?: string): Scene => ({ ...SCENE, readFile: () => file })
const edit = (args: object): ToolCall => ({
  id: 'call',
  kind: 'edit',
  nativeName: 'edit',
  args: { path: '/app/a', ...args },
})
const write = (content: string): ToolCall => ({ ...edit({ content }), kind: 'write' })
const patchOf = (call: ToolCall, scene: Scene) =>
  (codex.payload('PreToolUse', before(call), scene).tool_input as { command: string }).command

const decode = (stdout: string, call = shellCall('ls'), scene = SCENE, event = 'PreToolUse') =>
  codex.decode(
    { status: 'exited', code: 0, stdout, stderr: '' },
    { hook: hookFor(codex, event), occurrence: before(call), scene },
  )
const rewriteTo = (command: unknown) =>
  JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput: { command } },
  })

const text = fc.string({ unit: fc.constantFrom('a', 'b', 'c', '\n', '\n', ' ', '+', '*** End Patch'), maxLength: 12 })

describe('trustHash', () => {
  it("is Codex's own for its documented example", () => {
    expect(trustHash(hookFor(codex, 'PreToolUse', { command: 'echo hi' }, 'Bash'))).toBe(
      'sha256:3bbce6504b48cc6f0d7fe24bd36273633d1bfa5879bc87f4ed7ccd16f24d1415',
    )
  })

  it('leaves out what Codex leaves out', () => {
    const plain = trustHash(hookFor(codex, 'Stop'), 'linux')
    expect(
      trustHash(
        hookFor(codex, 'Stop', { timeout: 600, extra: 1, commandWindows: 'x', additionalContextLimit: 5 }, 'ignored'),
        'linux',
      ),
    ).toBe(plain)
    expect(trustHash(hookFor(codex, 'Stop', { statusMessage: 'x' }), 'linux')).not.toBe(plain)
  })
})

describe('patches', () => {
  it('an edit becomes a patch that does what the edit does', async () => {
    await fc.assert(
      fc.property(text, text, text, text, fc.boolean(), (head, oldText, tail, newText, replaceAll) => {
        const file = `${head}${oldText}${tail}\n`
        fc.pre(oldText !== '' && (replaceAll || file.indexOf(oldText) === file.lastIndexOf(oldText)))
        const edited = file.split(oldText).join(newText)
        fc.pre(edited.endsWith('\n'))
        const [change] = parsePatch(patchOf(edit({ oldText, newText, replaceAll }), sceneWith(file))).changes ?? []
        expect(change?.action === 'update' && applyHunks(file, change.hunks)).toBe(edited)
      }),
      { numRuns: 3000 },
    )
  })

  it('a rewritten patch of a new file becomes that write, line ending and all', async () => {
    await fc.assert(
      fc.property(text, (content) => {
        const call = write(`z${content}`)
        const { call: rewritten } = decode(rewriteTo(patchOf(call, SCENE).replace('\n+z', '\n+Z')), call)
        expect(rewritten?.args).toEqual({ path: '/app/a', content: `Z${content}` })
      }),
    )
  })

  it('a rewritten patch of an edit becomes an edit with the same effect', () => {
    const [call, scene] = [edit({ oldText: 'old', newText: 'new', replaceAll: true }), sceneWith('a old\nb\nc old\n')]
    const { call: rewritten } = decode(rewriteTo(patchOf(call, scene).replace('+c new', '+c NEW')), call, scene)
    expect(rewritten?.args).toEqual({ path: '/app/a', oldText: 'a old\nb\nc old\n', newText: 'a new\nb\nc NEW\n' })
  })

  it.for([
    ['*** Begin Patch\n*** Add File: a\n+x\n*** Add File: b\n+y\n*** End Patch', 'changes 2 files'],
    ['*** Begin Patch\n*** Update File: a\n@@\n-absent\n+y\n*** End Patch', 'does not apply'],
    ['no patch', 'cannot be read'],
    [7, 'must be text'],
  ] as const)('denies the call when its rewrite is %j', ([command, reason]) => {
    expect(decode(rewriteTo(command), edit({ oldText: 'a', newText: 'b' }), sceneWith('a\n'))).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining(reason),
    })
  })

  it('the parser never throws', async () => {
    const line = fc.oneof(
      fc.string(),
      fc.constantFrom(
        '*** Add File: a',
        '*** Update File: a',
        '*** Move to: b',
        '*** End of File',
        '@@',
        '@@ a',
        '+a',
        '-a',
        '',
      ),
    )
    await fc.assert(
      fc.property(fc.array(line), (lines) => {
        const patch = ['*** Begin Patch', ...lines, '*** End Patch'].join('\n')
        const { changes, problem } = parsePatch(patch)
        expect(changes ?? problem).toBeDefined()
        const { call, decision } = decode(rewriteTo(patch), edit({ oldText: 'a', newText: 'b' }), sceneWith('a\n'))
        expect(call ?? decision).toBeDefined()
      }),
      { numRuns: 1000 },
    )
  })
})

describe('output', () => {
  it('says why it is voided', () => {
    const outputs = [
      '{"extra": 1}',
      '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}',
      '[info]',
    ]
    expect(outputs.map((stdout) => decode(stdout).problem)).toEqual([
      'had its output voided: it has the unknown key "extra"',
      'had its output voided: permissionDecision "ask" is not supported',
      expect.stringContaining('opens like JSON'),
    ])
  })

  it('is decoded without a throw, whatever it is', async () => {
    const keys = fc.constantFrom('continue', 'decision', 'reason', 'stopReason', 'hookSpecificOutput')
    const output = fc.oneof(
      fc.string(),
      fc.json(),
      fc.dictionary(keys, fc.jsonValue()).map((value) => JSON.stringify(value)),
    )
    await fc.assert(
      fc.property(fc.constantFrom(...Object.keys(codex.events)), output, (event, stdout) => {
        expect(decode(stdout, shellCall('ls'), SCENE, event)).toBeTypeOf('object')
      }),
      { numRuns: 2000 },
    )
  })
})

describe('matchers', () => {
  it("takes Rust's forms, and refuses what Rust refuses", async () => {
    for (const matcher of ['(?i)^bash$', '(?P<n>Ba)sh'])
      expect((await codex.compileMatcher(matcher, 'PreToolUse'))({ names: ['Bash'] })).toBe(true)
    await expect(codex.compileMatcher('^(?!Edit)', 'PreToolUse')).rejects.toThrow(/invalid|unsupported/)
  })
})
