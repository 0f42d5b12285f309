import type { ScriptedCall, Setup } from '../../scenario.ts'

type Input = Record<string, unknown>

const READ_ONLY_COMMAND =
  /^\s*(echo|printf|cat|ls|pwd|true|false|exit|sleep|grep|head|tail|wc|git (status|log|diff))\b[^>]*$/
const ESCALATION = { sandbox_permissions: 'danger-full-access', justification: 'It changes files.' }

/** DSH's name and arguments for each of Claude Code's tools. */
const TOOLS: Record<string, (input: Input) => [string, Input]> = {
  Bash: ({ timeout, description = 'Run a command', ...rest }) => ['bash', { ...rest, description, timeoutMs: timeout }],
  Read: (input) => ['read', input],
  Write: (input) => ['write', input],
  Edit: (input) => ['edit', input],
  Glob: (input) => ['glob', input],
  Grep: ({ pattern, path, glob }) => ['grep', { pattern, path, include: glob }],
  Skill: ({ skill }) => ['skill', { name: skill }],
  Agent: ({ description = 'Delegate a task', prompt, run_in_background = false }) => [
    'subagent',
    { description, prompt, run_in_background },
  ],
}

function writes({ name, input }: ScriptedCall): boolean {
  if (name !== 'Bash') return name === 'Write' || name === 'Edit'
  const parts = String(input?.command)
    .replace(/\d?>&\d/g, '')
    .split(/[;&|\n]+/)
  return !parts.every((part) => READ_ONLY_COMMAND.test(part))
}

/** DSH asks for approval only when a call wants out of its sandbox, so under "ask" each call that writes does. */
export function dshCall(call: ScriptedCall, approvals: Setup['approvals']): { name: string; arguments: string } {
  const [name, input] = TOOLS[call.name]?.(call.input ?? {}) ?? [call.name, call.input]
  const escalates = approvals === 'ask' && writes(call)
  return { name, arguments: call.arguments ?? JSON.stringify({ ...input, ...(escalates && ESCALATION) }) }
}
