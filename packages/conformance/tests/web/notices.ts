import { expect } from 'vitest'
import { test } from './fixture.ts'
import { PATIENCE } from './chat.ts'
import { bash, command, decides, prints, runs, waitsFor } from './hooks.ts'

const SCRIPTS = {
  'guard.sh': "grep -q 'rm -rf' || exit 0; echo 'Use trash instead.' >&2; exit 2",
  'pnpm.sh': `grep -q 'npm test' || exit 0; ${decides({ updatedInput: { command: 'echo pnpm test' } })}`,
  'budget.sh': `grep -q 'echo hi' || exit 0; ${prints({ systemMessage: 'Half the budget is spent.' })}`,
  'lint.sh': "grep -q 'echo hi' || exit 0; echo 'eslint is not installed' >&2; exit 1",
  'freeze.sh': `grep -q 'echo deploy' || exit 0; ${prints({ continue: false, stopReason: 'Deploys are frozen.' })}`,
}

const HEADLINES = [
  'guard.sh blocked bash `rm -rf build`: Use trash instead.',
  'pnpm.sh rewrote the call to bash `echo pnpm test`',
  'budget.sh says: Half the budget is spent.',
  'lint.sh exited with code 1: eslint is not installed',
  'freeze.sh ended the turn: Deploys are frozen.',
]

export function noticeTests(): void {
  test('rows name the hook and give the reason, outlast a reload, and never reach the model', async ({ app }) => {
    const { chat } = app
    const scripts = Object.entries(SCRIPTS).map(
      ([name, code]) => [`home/.claude/hooks/${name}`, `#!/bin/sh\n${code}`] as const,
    )
    app.workspace.write(Object.fromEntries(scripts))
    await app.open('notices', { PreToolUse: scripts.flatMap(([path]) => runs(`{{root}}/${path}`)) })
    app.dsh.due.main.push(bash('rm -rf build'), bash('npm test'), bash('echo hi'), bash('echo deploy'))
    await chat.send('Ship it')
    await chat.row('ended the turn')
    await chat.idle()
    await chat.page.reload()
    for (const headline of HEADLINES) expect(await chat.headline(headline)).toBe(headline)
    expect(await chat.details('guard.sh blocked')).toMatch(/PreToolUse hook `.*\/\.claude\/hooks\/guard\.sh`/)
    await chat.screenshot('notices')

    await app.turn('Carry on')
    expect(app.requests.join()).not.toMatch(/blocked bash|rewrote the call|Half the budget|eslint is not/)
  })

  test('a blank session gets no rows; a slow hook shows its status while it runs', async ({ app }) => {
    const { chat } = app
    const slow = command(waitsFor('warm'), { statusMessage: 'Warming the cache' })
    const greeting = command(prints({ systemMessage: 'Welcome back.' }))
    await app.open('blank', { SessionStart: [{ hooks: [slow, greeting] }], Stop: [{ hooks: [{ type: 'command' }] }] })
    const ended = await app.begin('hello')
    expect(await (await chat.row('Warming the cache')).getAttribute('data-state')).toBe('running')
    await chat.screenshot('status')
    app.workspace.write({ 'out/warm': '' })
    await ended()
    expect(await (await chat.row('Warming the cache')).getAttribute('data-state')).toBe('ok')
    await chat.row('Welcome back.')
    expect(await chat.headline('could not be loaded')).toMatch(/^Not loaded: ~\/\.claude\/settings\.json.*command/)
    const log = () => app.eventTypes.filter((type) => type === 'turn/start' || type === 'command/run')
    await expect.poll(() => log()[0], PATIENCE).toBe('turn/start')
  })

  test("a session's first prompt, if blocked, leaves a row to be seen", async ({ app }) => {
    await app.open('first', { UserPromptSubmit: runs('echo No. >&2; exit 2') })
    await app.chat.send('hello')
    await app.chat.row('blocked the prompt')
    await app.chat.page.reload()
    expect(await app.chat.headline('blocked')).toBe('`echo No. >&2; exit 2` blocked the prompt: No.')
    expect(app.requests).toEqual([])
  })

  test('a blocked prompt does not strand the one queued behind it', async ({ app }) => {
    const { chat } = app
    const guard = `grep -q password || exit 0; ${waitsFor('queued')}; echo 'It holds a secret.' >&2; exit 2`
    await app.open('prompts', { UserPromptSubmit: runs(guard) })
    await chat.send('my password is hunter2')
    await chat.stopButton.waitFor()
    const ended = await app.begin('the next prompt')
    await chat.composerIsClear()
    await chat.page.getByText('the next prompt').first().waitFor()
    app.workspace.write({ 'out/queued': '' })
    await ended()
    expect(await chat.headline('blocked the prompt')).toBe(
      'UserPromptSubmit hook blocked the prompt: It holds a secret.',
    )
    expect(app.requests).toEqual([expect.stringContaining('the next prompt')])
    expect(app.requests[0]).not.toContain('hunter2')
    await chat.screenshot('prompts')
  })
}
