import { existsSync, readdirSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { DIALECTS } from '../src/dialects.ts'
import { CODEX_HOOKS, hooks, prints, project, SETTINGS, trustedProject } from './fixtures.ts'

const GUARD = 'if grep -q "rm -rf"; then echo too dangerous >&2; exit 2; fi'
const GUARDED = { [SETTINGS]: hooks('PreToolUse', GUARD, { matcher: 'Bash' }) }
const specific = (output: object) => prints({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })

describe('run', () => {
  it('shows a block with what each side sees, exits 0, and leaves no trace', async () => {
    const { cli, pathOf } = await trustedProject(GUARDED)
    const { code, stdout } = await cli(['run', 'PreToolUse', '--tool', 'Bash', '--input', '{"command":"rm -rf /"}'])
    expect(code).toBe(0)
    expect(stdout).toMatch(/exit 2[^]*Verdict: block\n.*too dangerous\n +model .*hook error.*\n +user .*blocked bash/)
    expect(existsSync(pathOf('~/.dsh/hookbridge/history'))).toBe(false)
    expect(readdirSync(pathOf('~/.dsh/hookbridge/sessions'))).toEqual([])
  })

  const EVENTS = DIALECTS.flatMap(({ name, events }) => Object.keys(events).map((event) => [name, event]))
  it.each(EVENTS)("fires %s's %s with no options, and with a transcript", async (dialect, event) => {
    const opensTranscript = `test -f "$(sed 's/.*"transcript_path":"\\([^"]*\\)".*/\\1/')"`
    const { json } = await trustedProject({
      [dialect === 'codex' ? CODEX_HOOKS : SETTINGS]: hooks(event, opensTranscript),
    })
    expect((await json(`run ${event}`)).hooks).toMatchObject([{ event, exitCode: 0 }])
  })

  it("shows a tool in either dialect's terms to both", async () => {
    const config = hooks('PreToolUse', 'true', { matcher: 'Write' })
    const { json } = await trustedProject({ [SETTINGS]: config, [CODEX_HOOKS]: config })
    const both = [
      { payload: { tool_name: 'Write', tool_input: { content: 'hello\n' } } },
      { payload: { tool_name: 'apply_patch' } },
    ]
    for (const tool of ['Write', 'write', 'apply_patch'])
      expect((await json(`run PreToolUse --tool ${tool}`)).hooks).toMatchObject(both)
  })

  it('says why each other hook did not run', async () => {
    const others = [
      hooks('PreToolUse', 'echo a', { matcher: 'Read' }),
      hooks('PreToolUse', [{ command: 'echo b', if: 'Bash(git *)' }, 'true', 'true', 'echo off']),
      hooks('PreToolUse', 'echo c', { matcher: '(' }),
    ]
    const { cli, json } = project({
      [`~/${SETTINGS}`]: { hooks: { PreToolUse: others.flatMap((config) => config.hooks.PreToolUse) } },
      ...GUARDED,
    })
    await cli(`disable ${(await json('list')).hooks[4].id}`)
    const { skipped, hooks: ran } = await json('run PreToolUse')
    expect(ran).toHaveLength(1)
    expect(skipped.map(({ cause }: { cause: string }) => cause)).toEqual([
      'matcher',
      'if',
      'duplicate',
      'disabled',
      'unsupported',
      'held',
    ])
  })

  it('runs nothing in a dry run', async () => {
    const { json, pathOf } = await trustedProject({ [SETTINGS]: hooks('UserPromptSubmit', 'touch ran') })
    expect((await json('run UserPromptSubmit --prompt go --dry-run')).hooks).toMatchObject([
      { payload: { prompt: 'go' } },
    ])
    expect(existsSync(pathOf('ran'))).toBe(false)
  })

  it('does not run a guard whose script has changed', async () => {
    const { json, write, pathOf } = await trustedProject({
      [SETTINGS]: hooks('PreToolUse', './a.sh'),
      'a.sh': '#!/bin/sh\n',
    })
    write({ 'a.sh': '#!/bin/sh\ntouch ran\n' })
    expect(await json('run PreToolUse')).toMatchObject({ verdict: 'block', skipped: [{ cause: 'held' }] })
    expect(existsSync(pathOf('ran'))).toBe(false)
  })

  it('waits for an async hook', async () => {
    const late = { command: `sleep 0.1; ${specific({ additionalContext: 'late news' })}`, async: true }
    const { json } = await trustedProject({ [SETTINGS]: hooks('PreToolUse', late) })
    expect(await json('run PreToolUse')).toMatchObject({
      hooks: [{ async: true, exitCode: 0 }],
      model: [expect.stringContaining('late news')],
    })
  })

  it('says that prompt, agent and MCP handlers need DSH', async () => {
    const handlers = [
      { type: 'prompt', prompt: 'a' },
      { type: 'agent', prompt: 'a' },
      { type: 'mcp_tool', server: 'a', tool: 'b' },
    ]
    const { json } = await trustedProject({ [SETTINGS]: hooks('Stop', handlers) })
    expect((await json('run Stop')).hooks).toMatchObject(
      handlers.map(() => ({ problem: expect.stringContaining('needs DSH') })),
    )
  })

  it.each([
    ['run PreTooluse', 'Did you mean PreToolUse?'],
    ['run WorktreeCreate', 'never fires here'],
    ['run PreToolUse --tool Bsah', 'Did you mean Bash?'],
    ['run PreToolUse --input ls', 'must be a JSON object'],
    ['run PreToolUse --input {"cmd":"ls"}', 'needs "command"'],
    ['run Stop --tool Bash', 'Stop takes no tool'],
  ])('refuses `%s`', async (argv, said) => {
    expect(await project().cli(argv)).toMatchObject({ code: 2, stderr: expect.stringContaining(said) })
  })
})

describe('test', () => {
  const CASES = `
- event: PreToolUse
  input: { command: rm -rf / }
  expect: { verdict: block, reason: dangerous, ran: 1 }
- event: PreToolUse
  expect: pass
`

  it('passes when every verdict is as expected', async () => {
    const { json } = await trustedProject({ ...GUARDED, 'cases.yaml': CASES })
    expect(await json('test cases.yaml')).toMatchObject({ code: 0, passed: 2, failed: 0 })
  })

  it('checks a rewrite, and gives the line of a case that fails', async () => {
    const cases = ['ls', 'pwd'].map((command) => ({
      event: 'PreToolUse',
      expect: { verdict: 'pass', input: { command } },
    }))
    const { cli } = await trustedProject({
      [SETTINGS]: hooks('PreToolUse', specific({ updatedInput: { command: 'ls' } })),
      'cases.json': cases,
    })
    expect(await cli('test cases.json')).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^ok.*\nFAIL.*\n +cases\.json:11: expected a rewrite to {"command":"pwd"}/),
    })
  })

  it.each([
    ['is held', GUARDED],
    ['exited with code 1', { [`~/${SETTINGS}`]: hooks('PreToolUse', 'exit 1') }],
    ['there is no PreToolUse hook', {}],
  ])('fails a case that passes only because of this: %s', async (said, files) => {
    const { cli } = project({ ...files, 'cases.yaml': '- {event: PreToolUse, expect: pass}' })
    expect(await cli('test cases.yaml')).toMatchObject({ code: 1, stdout: expect.stringContaining(said) })
  })

  it.each([
    ['', 'at least one case'],
    ['cases: []', 'at least one case'],
    ['- {event: Stop}', 'needs a verdict'],
    ['- {event: Stop, expcet: pass}', 'Did you mean expect?'],
    ['- {event: Stop, expect: {verdict: pass, reson: x}}', 'Did you mean reason?'],
    ['- {event: Stop', 'does not parse'],
  ])('exits 2 on the file %j', async (text, said) => {
    expect(await project({ 'cases.yaml': text }).cli('test cases.yaml')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(said),
    })
  })
})
