import { cpSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { bash, bothBridges, call, CODEX_HOOKS, hooks, mainRequests, test, USER_SETTINGS } from './support.ts'

const MODULES = join(import.meta.dirname, '../../node_modules')
const bin = (name: string) => `"${join(MODULES, '.bin', name)}"`

describe('hook packs from npm, unmodified', () => {
  test.for([
    [USER_SETTINGS, '--coding-cli'],
    [CODEX_HOOKS, '--codex'],
  ])(
    'cc-safety-net in %s stops a destructive command and lets a harmless one run',
    async ([file = '', flag], { openDsh }) => {
      const dsh = await openDsh({
        files: {
          [file]: hooks({ PreToolUse: { matcher: 'Bash', command: `${bin('cc-safety-net')} hook ${flag}` } }),
          'project/keep': 'work',
        },
        model: [bash('git clean -fd'), bash('touch made')],
      })
      expect(mainRequests(await dsh.run())[1]).toContain('Safety Net')
      expect([dsh.exists('project/keep'), dsh.exists('project/made')]).toEqual([true, true])
    },
  )

  test('block-no-verify stops a commit that skips git hooks', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: { matcher: 'Bash', command: bin('block-no-verify') } }) },
      model: [bash('git commit --no-verify -m x; touch ran'), bash('git status; touch made')],
    })
    expect(mainRequests(await dsh.run())[1]).toContain('--no-verify flag')
    expect([dsh.exists('project/ran'), dsh.exists('project/made')]).toEqual([false, true])
  })

  test('sensitive-canary, as a plugin, stops a secret in a file and in a prompt', async ({ openDsh }) => {
    const key = `AKIA${'Q7RZ3M5TB2XW6YCD'}`
    const dsh = await openDsh({
      files: { 'project/.env': `AWS_ACCESS_KEY_ID=${key}\n`, 'project/notes': 'HARMLESS\n' },
      prompts: ['read them', `my key is ${key}`],
      model: [call('Read', { file_path: '.env' }), call('Read', { file_path: 'notes' })],
    })
    // Copied out, as Claude Code installs it: Node strips no types below node_modules.
    cpSync(realpathSync(join(MODULES, '@coo-quack/sensitive-canary')), dsh.path('canary'), { recursive: true })
    const trace = await dsh.run({ plugins: bothBridges({ pluginDirs: [dsh.path('canary')] }) })
    expect(mainRequests(trace)).toHaveLength(3)
    expect(mainRequests(trace).at(-1)).toContain('HARMLESS')
    expect(trace.requests.map(({ text }) => text).join()).not.toContain(key)
    expect(trace.stderr).toContain('blocked the prompt')
  })
})
