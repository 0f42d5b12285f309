import { expect } from 'vitest'
import { test } from './fixture.ts'
import { captures, runs } from './hooks.ts'

export function hooksCommandTests(): void {
  test('/hooks lists, logs, disables, enables, reloads and runs Setup', async ({ app }) => {
    const { chat } = app
    const hooks = { UserPromptSubmit: runs(captures('prompts')) }
    await app.open('command', hooks)
    await chat.send('/hooks')
    // For a command that takes arguments, the first Enter only chooses it.
    await chat.page.getByText('Enter to list').waitFor()
    await chat.composer.press('Enter')
    // A blank session draws no rows, so the answer comes as a card.
    const listing = await chat.question.filter({ hasText: '1 hook: 1 active' }).innerText()
    await chat.screenshot('hooks-blank')
    await chat.answer('Close')
    expect(listing).toContain('claude-code, ~/.claude/settings.json:')
    const id = /(\w+) +active +jq/.exec(listing)?.[1]

    await chat.send(`/hooks disable ${id}`)
    await chat.answer('Close')
    await app.turn('unheard')
    await chat.row('Disabled UserPromptSubmit hook')
    await chat.send(`/hooks enable ${id}`)
    await chat.row('Enabled UserPromptSubmit hook')
    await app.turn('heard')
    expect(app.payloads('prompts')).toMatchObject([{ prompt: 'heard' }])
    await chat.send('/hooks log')
    expect(await chat.details('The last 1 run')).toMatch(/UserPromptSubmit +ok/)

    app.workspace.write({ 'home/.claude/settings.json': { hooks: { ...hooks, Setup: runs(captures('setup')) } } })
    await chat.send('/hooks reload')
    await chat.row('Reloaded. 2 hooks: 2 active')
    await chat.send('/hooks setup')
    await chat.row('Ran 1 Setup hook: 1 ok')
    expect(app.payloads('setup')).toMatchObject([{ trigger: 'init' }])
    await chat.send('/hooks frobnicate')
    await chat.row('Usage: /hooks')
    await chat.screenshot('hooks-command')
  })
}
