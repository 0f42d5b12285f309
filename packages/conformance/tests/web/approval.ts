import { expect } from 'vitest'
import { test } from './fixture.ts'
import { bash, calls, decides, runs } from './hooks.ts'

const ASKS = { permissionDecision: 'ask', permissionDecisionReason: 'Is this wise' }
const ESCALATION = { sandbox_permissions: 'danger-full-access', justification: 'It writes outside' }

/** Only a call that has left the sandbox can write above the folder. */
const CASES = [
  { name: 'ask', says: ASKS, asksFor: {}, file: 'made', shows: ['Is this wise'] },
  { name: 'escalation', says: {}, asksFor: ESCALATION, file: '../made-1', shows: ['It writes outside'] },
  { name: 'both', says: ASKS, asksFor: ESCALATION, file: '../made-2', shows: ['Is this wise', 'It writes outside'] },
]

export function approvalTests(): void {
  test.for(CASES)('a rewrite that needs approval is shown as it will run, once: $name', async (row, { app }) => {
    const { chat } = app
    const rewritten = `echo ran >> ${row.file}`
    await app.open(row.name, { PreToolUse: runs(decides({ ...row.says, updatedInput: { command: rewritten } })) })
    for (const choice of ['Reject', 'Allow once'] as const) {
      const ended = await app.begin('go', bash('touch stale', row.asksFor))
      const panel = await chat.approval.innerText()
      for (const text of [`It will run as: ${rewritten}`, ...row.shows]) expect(panel).toContain(text)
      expect(panel).not.toContain('stale')
      await chat.screenshot(`approval-${row.name}`)
      await chat.approve(choice)
      await ended()
      expect(app.read(row.file)).toBe(choice === 'Reject' ? undefined : 'ran\n')
    }
    expect(app.read('stale')).toBeUndefined()
  })

  test("a hook's ask names a file, and reaches the user from a subagent and under never-ask", async ({ app }) => {
    const { chat } = app
    await app.open('asks', { PreToolUse: runs(decides(ASKS), 'Bash|Write') })
    let ended = await app.begin('write', calls('Write', { file_path: 'notes.txt', content: 'noted' }))
    expect(await chat.approval.innerText()).toContain('notes.txt')
    await chat.approve('Allow once')
    await ended()
    expect(app.read('notes.txt')).toBe('noted')

    app.dsh.due.subagent.push(bash('touch by-subagent'))
    ended = await app.begin('delegate', calls('Agent', { prompt: 'SUBAGENT-TASK' }))
    expect(await chat.question.innerText()).toMatch(/subagent run[^]*Is this wise[^]*touch by-subagent/)
    await chat.screenshot('ask-subagent')
    await chat.answer('Allow once')
    await ended()
    expect(app.read('by-subagent')).toBe('')

    await chat.send('/permission danger-full-access')
    await chat.page.getByRole('button', { name: 'current: Full access' }).waitFor()
    ended = await app.begin('go', bash('touch dismissed'), bash('touch allowed'))
    await chat.dismissQuestion()
    await chat.question.getByText('touch allowed').waitFor()
    await chat.answer('Allow once')
    await ended()
    expect([app.read('dismissed'), app.read('allowed')]).toEqual([undefined, ''])
    expect(app.requests.at(-1)).toContain('The user did not approve')
  })
}
