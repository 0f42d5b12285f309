// Rewrites `git status` to its short form, which costs fewer tokens.
import { readFileSync } from 'node:fs'

const { tool_input: input } = JSON.parse(readFileSync(0, 'utf8'))
if (input.command === 'git status') {
  const updatedInput = { ...input, command: 'git status --short' }
  const hookSpecificOutput = { hookEventName: 'PreToolUse', permissionDecision: 'allow', updatedInput }
  console.log(JSON.stringify({ hookSpecificOutput }))
}
