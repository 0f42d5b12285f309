import { chmodSync, existsSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { CODEX_HOOKS, type Files, hooks, profile, project, SETTINGS, trustedProject } from './fixtures.ts'

const settings = (...args: Parameters<typeof hooks>): Files => ({ [SETTINGS]: hooks(...args) })
const matching = (matcher: string, event = 'PreToolUse') => settings(event, 'true', { matcher })
const script = (text: string): Files => ({ ...settings('Stop', './a.sh'), 'a.sh': text })
const HEALTHY = settings('Stop', 'true')
const STOP = JSON.stringify(hooks('Stop', 'true').hooks.Stop)

const FAULTS: [title: string, files: Files, said: RegExp][] = [
  ['JSON that does not parse', { [SETTINGS]: '{\n"hooks": {},\n}' }, /json:3:1: error: not valid JSON/],
  ['TOML that does not parse', { '.codex/config.toml': '\nhooks = ' }, /toml:2:\d+: error: not valid TOML/],
  ['a misspelt event', settings('PreTooluse', 'true'), /json:3: error.*\n.*Rename it to PreToolUse/],
  ["another program's event", { [CODEX_HOOKS]: hooks('Notification', 'true') }, /error.*\n.*Only Claude Code/],
  ['a misspelt field that is needed', settings('Stop', { comand: 'true' }), /json:6: error.*\n.*"comand" to "command"/],
  [
    'a misspelt field that is optional',
    settings('Stop', { command: 'true', timout: 5 }),
    /json:9: warning.*\n.*"timeout"/,
  ],
  ['a misspelt matcher key', settings('PreToolUse', 'true', { matchers: 'Bash' }), /json:5: warning.*\n.*"matcher"/],
  ['a misspelt hooks key', { [SETTINGS]: { hook: {} } }, /json:2: error.*\n.*"hooks"/],
  ['a file that is never read', { '.claude/hooks.json': {} }, /warning.*\n.*Move its hooks/],
  ['a matcher that matches no tool', matching('Bsah'), /json:5: warning.*no tool.*\n.*Write Bash/],
  ['a misspelt name in a list', matching('Edit|Wirte'), /warning: Wirte.*\n.*Write Write/],
  ['a permission rule as a matcher', matching('Bash(git *)'), /error.*\n.*"if": "Bash\(git \*\)"/],
  ['an MCP server as a matcher', matching('mcp__github'), /error.*\n.*mcp__github__\.\*/],
  ['a matcher that is not valid', matching('*.ts'), /error: the matcher "\*\.ts" is not valid/],
  ['a spaced list in Codex', { [CODEX_HOOKS]: hooks('PreToolUse', 'true', { matcher: 'Edit, Bash' }) }, /Put only \|/],
  ['a matcher that its event ignores', matching('Bash', 'Stop'), /warning: Stop ignores/],
  ['a matcher that matches no value', matching('start', 'SessionStart'), /error.*\n.*startup/],
  ['`if` on an event without a call', settings('Stop', { command: 'true', if: 'Bash(x)' }), /json:9: error.*never met/],
  ['`if` that names no tool', settings('PreToolUse', { command: 'true', if: 'bash(x)' }), /warning.*\n.*Bash\(/],
  ['a missing script', settings('Stop', 'sh "$CLAUDE_PROJECT_DIR/a.sh"'), /json:6: error: .*a\.sh does not exist/],
  ['a script that is not executable', script('true\n'), /error.*not executable\n.*chmod \+x a\.sh/],
  ['CRLF in a first line', script('#!/bin/sh\r\ntrue\r\n'), /error: a\.sh has CRLF/],
  ['a missing interpreter in a first line', script('#!/usr/bin/env nosuch9\n'), /error.*nosuch9 is not installed/],
  ['a missing program', settings('Stop', 'nosuch9 --check'), /error: nosuch9 is not on PATH/],
  ['a timeout in milliseconds', settings('Stop', { command: 'true', timeout: 5000 }), /json:9: warning.*\n.*write 5\./],
  ['a variable that no host sets', settings('Stop', 'echo "$TOOL_INPUT"'), /warning: no host sets \$TOOL_INPUT/],
  [
    "Claude Code's variable in Codex",
    { [CODEX_HOOKS]: hooks('Stop', '"$CLAUDE_PROJECT_DIR/a.sh"') },
    /Only Claude Code sets/,
  ],
  ['bash-only syntax', settings('Stop', '[[ -n $HOME ]] && true'), /it uses \[\[ \]\]/],
  [
    'one hook in both dialects',
    { ...HEALTHY, [CODEX_HOOKS]: hooks('Stop', 'true') },
    /twice\n.*hookbridge disable \w+/,
  ],
  ['a repeated key', { [SETTINGS]: `{"hooks": {\n"Stop": ${STOP},\n"Stop": []}}` }, /json:2: error.*again on line 3/],
  ['hooks switched off', { [SETTINGS]: { ...hooks('Stop', 'true'), disableAllHooks: true } }, /off: disableAllHooks/],
  ['an event with no carrier', settings('WorktreeCreate', 'true'), /warning: WorktreeCreate never fires/],
  [
    'a profile with no bridge',
    { ...HEALTHY, ...profile('web', []) },
    /error.*\n.*--profile web add TARBALL.*dsh-hookbridge/,
  ],
  ['another bridge', { ...HEALTHY, ...profile('web', ['dsh-hookbridge', 'dsh-cc-hooks']) }, /remove dsh-cc-hooks/],
  [
    'an official bridge, put in by a patch',
    { ...HEALTHY, ...profile('web', ['dsh-hookbridge'], "- insert: [{id: x, name: '@deepseek-ai/dsh-hooks-codex'}]") },
    /cordis\.patch\.yml:1: warning: @deepseek-ai\/dsh-hooks-codex/,
  ],
  [
    'a bridge that is switched off',
    { ...HEALTHY, ...profile('web', ['dsh-hookbridge'], '- {id: hookbridge, disabled: true}') },
    /error.*switched off/,
  ],
  [
    'a misspelt config key',
    { ...HEALTHY, ...profile('web', ['dsh-hookbridge'], '- {id: hookbridge, config: {trsut: all}}') },
    /yml:1: error.*unknown key "trsut"/,
  ],
]

describe('doctor', () => {
  it.each(FAULTS)('names %s, and nothing else', async (_title, files, said) => {
    const { code, stdout } = await (await trustedProject(files)).cli('doctor')
    expect(stdout).toMatch(said)
    expect(stdout.match(/ fix: /g)).toHaveLength(1)
    expect(code).toBe(stdout.includes('error:') ? 1 : 0)
  })

  it('names held hooks, and finds their faults before they are trusted', async () => {
    const { json, pathOf } = project(script('#!/bin/sh\n'))
    chmodSync(pathOf('a.sh'), 0o644)
    expect((await json('doctor')).findings).toMatchObject([{ code: 'held' }, { code: 'script-not-executable' }])
  })

  it('names an unquoted placeholder only where its path has spaces', async () => {
    const files = { [`~/${SETTINGS}`]: hooks('Stop', '$CLAUDE_PROJECT_DIR/a.sh'), 'a.sh': '#!/bin/sh\n' }
    expect((await project(files).json('doctor')).findings).toEqual([])
    expect((await project(files, { name: '我的 project' }).json('doctor')).findings).toMatchObject([
      { code: 'unquoted-path', severity: 'error', fix: 'Put it in double quotes: "$CLAUDE_PROJECT_DIR/a.sh"' },
    ])
  })

  it('raises no alarm on healthy hooks with no DSH installed, and runs none', async () => {
    const handlers = [
      'touch ran',
      '[ -x ./maybe.sh ] && ./maybe.sh',
      "bash -c '[[ 1 ]]'",
      { command: 'sh crlf.txt', timeout: 3600 },
    ]
    const groups = ['Edit|Write|MultiEdit', 'bash', 'mcp__.*', '*'].flatMap(
      (matcher) => hooks('PreToolUse', handlers, { matcher, description: 'Guards' }).hooks.PreToolUse,
    )
    const { json, pathOf } = await trustedProject({ [SETTINGS]: { hooks: { PreToolUse: groups } }, 'crlf.txt': '\r\n' })
    expect(await json('doctor')).toMatchObject({ code: 0, hooks: 16, findings: [] })
    expect(existsSync(pathOf('ran'))).toBe(false)
  })
})
