import { type JsonObject, type ToolCall, type ToolKind, untranslatedCall } from '@dsh-hookbridge/hook-protocol'

interface Tool {
  /** DSH's names for it, the usual one first. */
  readonly names: readonly [string, ...string[]]
  /** Claude Code's name, in whose terms its input is written. */
  readonly as: string
  /** The input when none is given. Its first key is one that every call has. */
  readonly sample: JsonObject
}

const COMMAND = { command: 'echo hello' }
const FILE = { file_path: 'example.txt' }

/** The tools of the stock DSH profiles, for when there is no DSH to ask. */
export const DSH_TOOLS: Partial<Record<ToolKind, Tool>> = {
  shell: { names: ['bash'], as: 'Bash', sample: COMMAND },
  powershell: { names: ['pwsh'], as: 'PowerShell', sample: COMMAND },
  read: { names: ['read', 'read_image'], as: 'Read', sample: FILE },
  write: { names: ['write'], as: 'Write', sample: { ...FILE, content: 'hello\n' } },
  edit: { names: ['edit', 'str_replace_editor'], as: 'Edit', sample: { ...FILE, old_string: 'a', new_string: 'b' } },
  glob: { names: ['glob'], as: 'Glob', sample: { pattern: '*' } },
  grep: { names: ['grep'], as: 'Grep', sample: { pattern: 'hello' } },
  fetch: { names: ['web_fetch'], as: 'WebFetch', sample: { url: 'https://example.com/' } },
  search: { names: ['web_search'], as: 'WebSearch', sample: { query: 'hello' } },
  agent: { names: ['subagent', 'subagent_fork'], as: 'Agent', sample: { prompt: 'Say hello.', description: 'Greet' } },
  todo: { names: ['todo_write'], as: 'TodoWrite', sample: { todos: [] } },
  skill: { names: ['skill'], as: 'Skill', sample: { skill: 'example' } },
  question: { names: ['ask_user_question'], as: 'AskUserQuestion', sample: { questions: [] } },
  plan: { names: ['exit_plan_mode'], as: 'ExitPlanMode', sample: { plan: 'Say hello.' } },
  'stop-job': { names: ['job_kill'], as: 'TaskStop', sample: { task_id: '1' } },
}

const UNTRANSLATED =
  `job_list job_output create_goal get_goal update_goal send_message interrupt_agent list_agents report
  ralph workflow run_code schedule_create schedule_delete schedule_list`.split(/\s+/)

/** One call of each tool, with no arguments: enough to try a matcher on. */
export const STOCK_CALLS: readonly ToolCall[] = [
  ...Object.entries(DSH_TOOLS).flatMap(([kind, { names }]) =>
    names.map((name) => ({ ...untranslatedCall(name, {}), kind: kind as ToolKind })),
  ),
  ...UNTRANSLATED.map((name) => untranslatedCall(name, {})),
]
