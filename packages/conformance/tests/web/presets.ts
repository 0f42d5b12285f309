import { expect } from 'vitest'
import { test } from './fixture.ts'
import { PATIENCE } from './chat.ts'
import { bash, calls, captures, runs, waitsFor } from './hooks.ts'

const SKILL = `---
name: careful
description: Work carefully
hooks:
  PreToolUse:
    - hooks:
        - type: command
          command: echo 'Not while careful.' >&2; exit 2
---
SKILL-BODY
`

/** In the web app tools, skills and compaction live inside an agent's preset, not at the root as they do headless. */
export function presetTests(): void {
  test('/compact runs PreCompact, and start context reaches the next request', async ({ app }) => {
    await app.open('compact', { PreCompact: runs(captures('compact')), SessionStart: runs('echo FRESH', 'compact') })
    await app.turn('A long prompt. '.repeat(200))
    await app.turn('Another')
    await app.chat.send('/compact ')
    await app.chat.page
      .getByText(/Compacted/i)
      .first()
      .waitFor()
    await app.turn('And after')
    expect(app.payloads('compact')).toMatchObject([{ trigger: 'manual' }])
    expect(app.requests.map((text) => text.includes('FRESH'))).toEqual([false, false, true])
  })

  test("a /skill's own hooks are asked about, and then guard calls", async ({ app }) => {
    await app.open('skill', {}, { '.agents/skills/careful/SKILL.md': SKILL })
    const ended = await app.begin('/careful now', bash('touch made'))
    expect(await app.chat.question.innerText()).toContain("(skill careful): echo 'Not while careful.'")
    await app.chat.screenshot('skill')
    await app.chat.answer('Trust')
    await ended()
    expect(app.requests[0]).toContain('SKILL-BODY')
    expect(await app.chat.headline('blocked bash')).toContain('Not while careful.')
    expect(app.read('made')).toBeUndefined()
  })

  test('an agent hook reads files, and its verdict counts', async ({ app }) => {
    const judge = { type: 'agent', prompt: 'HOOK-PROMPT Check the report.' }
    await app.open('judge', { PreToolUse: [{ matcher: 'Bash', hooks: [judge] }] }, { 'report.txt': 'EVIDENCE' })
    app.dsh.due.hook.push(calls('Read', { file_path: 'report.txt' }), { verdict: { ok: false, reason: 'Tests fail.' } })
    await app.turn('go', bash('touch made'))
    expect(app.dsh.requests.findLast(({ lane }) => lane === 'hook')?.text).toContain('EVIDENCE')
    expect(await app.chat.headline('blocked bash')).toContain('Tests fail.')
    expect(app.read('made')).toBeUndefined()
    await app.chat.screenshot('agent-hook')
  })

  test('the stop button cancels a running hook and fires Interrupt', async ({ app }) => {
    const stuck = `${captures('stuck')}; ${waitsFor('never')}`
    await app.open('stop', { PreToolUse: runs(stuck), Interrupt: runs(captures('interrupt')) })
    await app.begin('go', bash('touch made'))
    await expect.poll(() => app.payloads('stuck'), PATIENCE).toHaveLength(1)
    await app.chat.stopButton.click()
    await expect.poll(() => app.payloads('interrupt'), PATIENCE).toHaveLength(1)
    await app.chat.idle()
    expect(app.read('made')).toBeUndefined()
    await app.chat.screenshot('stop')
  })

  test("the minimal preset's lasting shell is Bash to hooks, with its exit codes and exports", async ({ app }) => {
    await app.open('minimal', {
      SessionStart: runs('echo "export GREETING=hello" >> "$CLAUDE_ENV_FILE"'),
      PreToolUse: runs("grep -q forbidden || exit 0; echo 'No.' >&2; exit 2", 'Bash'),
      PostToolUse: runs(captures('succeeded'), 'Bash'),
      PostToolUseFailure: runs(captures('failed'), 'Bash'),
    })
    await app.chat.choosePreset('Minimal mode')
    const commands = ['echo "$GREETING"', 'echo oops; (exit 3)', 'touch forbidden']
    await app.turn('go', ...commands.map((command) => calls('bash', { command })))
    expect(app.dsh.requests.findLast(({ lane }) => lane === 'main')?.body.tools).toHaveLength(2)
    expect(app.payloads('succeeded')).toMatchObject([
      { tool_name: 'Bash', tool_input: { command: commands[0] }, tool_response: { stdout: 'hello' } },
    ])
    expect(app.payloads('failed')).toMatchObject([{ error: 'Exit code 3\noops' }])
    expect(app.read('forbidden')).toBeUndefined()
  })
}
