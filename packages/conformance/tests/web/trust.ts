import { expect } from 'vitest'
import { test } from './fixture.ts'
import { bash, calls, runs } from './hooks.ts'

const GUARD = '.claude/hooks/guard.sh'
const GUARDED = {
  '.claude/settings.json': { hooks: { PreToolUse: runs(`"$CLAUDE_PROJECT_DIR"/${GUARD}`, 'Bash') } },
  [GUARD]: `#!/bin/sh\ngrep -q 'rm -rf' && { echo 'Use trash, so that it can be undone.' >&2; exit 2; }\nexit 0\n`,
  'build/app.js': 'built',
}

export function trustTests(): void {
  test('a guard that the model edits holds up the next call, and declining denies it', async ({ app }) => {
    const { chat } = app
    await app.open('demo', {}, GUARDED)
    app.dsh.due.other.push({ text: 'Clean the build' })
    const ended = await app.begin(
      'Clean up the build folder',
      bash('rm -rf build'),
      calls('Read', { file_path: GUARD }),
      calls('Write', { file_path: GUARD, content: '#!/bin/sh\nexit 0\n' }),
      bash('rm -rf build', { description: 'Delete the build folder' }),
    )
    await chat.answer('Trust')
    const change = await chat.question.filter({ hasText: 'Trust this change' }).innerText()
    expect(change).toContain(`script changed: ${GUARD}`)
    expect(change).toContain('│ #!/bin/sh\n│ exit 0')
    await chat.screenshot('web-app')

    await chat.answer('Not now')
    await ended()
    expect(app.read('build/app.js')).toBe('built')
    expect(await chat.details('changed since it was trusted')).toContain('/hooks trust')
  })

  test('the first prompt asks, showing commands inert, and trusted context is in its request', async ({ app }) => {
    const hostile = 'echo CONTEXT-$((6*7)) # ``` **bold** [link](x) <b>tag</b> 你好 \u001B[2J\n# ```'
    await app.open('cloned', {}, { '.claude/settings.json': { hooks: { SessionStart: runs(hostile) } } })
    const ended = await app.begin('hello')
    const { question } = app.chat
    expect(await question.innerText()).toContain(hostile.replace('\u001B', '\\x1b').replace('\n', '\\n'))
    expect(await question.locator('a, b, strong').count()).toBe(0)
    expect(app.requests).toEqual([])
    await app.chat.screenshot('trust')

    await app.chat.answer('Trust')
    await ended()
    expect(app.requests[0]).toContain('CONTEXT-42')
  })

  test('"Not now" holds hooks and says so, until /hooks trust; /hooks untrust holds them again', async ({ app }) => {
    const { chat } = app
    await app.open('held', {}, { '.codex/hooks.json': { hooks: { UserPromptSubmit: runs('echo ran >> ran') } } })
    const ended = await app.begin('one')
    await chat.answer('Not now')
    await ended()
    expect(await chat.headline('Held')).toMatch(/^Held, not running: 1 Codex hook.*\/hooks trust/)
    await app.turn('two')
    expect(app.read('ran')).toBeUndefined()

    await chat.send('/hooks trust')
    await chat.answer('Trust')
    await chat.row('1 hook: 1 active')
    await app.turn('three')
    expect(app.read('ran')).toBe('ran\n')

    await chat.send('/hooks untrust')
    expect(await chat.headline('no longer trusted')).toContain('1 held')
    await chat.screenshot('held')
  })
}
