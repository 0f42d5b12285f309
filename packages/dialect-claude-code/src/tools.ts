import {
  absolutePath,
  asList,
  asObject,
  asText,
  type FieldNames,
  type JsonObject,
  renameFields,
  restoreFields,
  type Scene,
  type Subject,
  type ToolCall,
  type ToolKind,
} from '@dsh-hookbridge/hook-protocol'

type Folders = Pick<Scene, 'cwd' | 'homeDir'>

interface ToolShape {
  readonly names: readonly [string, ...string[]]
  /** The protocol's arguments, with Claude Code's names for them. */
  readonly fields: FieldNames
  /** Fields that hooks are shown and cannot change. */
  shown?(args: JsonObject, folders: Folders): JsonObject
}

export const DEFAULT_AGENT_TYPE = 'general-purpose'

const shell = (name: string): ToolShape => ({
  names: [name],
  fields: { command: 'command', description: 'description', timeoutMs: 'timeout', background: 'run_in_background' },
  shown: (args) => (args.leavesSandbox ? { dangerouslyDisableSandbox: true } : {}),
})

const TOOLS: Partial<Record<ToolKind, ToolShape>> = {
  shell: shell('Bash'),
  powershell: shell('PowerShell'),
  read: { names: ['Read'], fields: { path: 'file_path', offset: 'offset', limit: 'limit' } },
  write: { names: ['Write'], fields: { path: 'file_path', content: 'content' } },
  edit: {
    names: ['Edit'],
    fields: { path: 'file_path', oldText: 'old_string', newText: 'new_string', replaceAll: 'replace_all' },
    shown: (args) => ({ replace_all: args.replaceAll ?? false }),
  },
  glob: { names: ['Glob'], fields: { pattern: 'pattern', path: 'path' } },
  // The host's search always shows the matching lines, which is what a guard of secrets needs to know.
  grep: {
    names: ['Grep'],
    fields: { pattern: 'pattern', path: 'path', glob: 'glob' },
    shown: () => ({ output_mode: 'content' }),
  },
  fetch: { names: ['WebFetch'], fields: { url: 'url' }, shown: () => ({ prompt: '' }) },
  search: { names: ['WebSearch'], fields: { query: 'query' } },
  agent: {
    names: ['Agent', 'Task'],
    fields: { description: 'description', prompt: 'prompt', background: 'run_in_background' },
    shown: () => ({ subagent_type: DEFAULT_AGENT_TYPE }),
  },
  todo: { names: ['TodoWrite'], fields: { todos: 'todos' }, shown: (args) => ({ todos: todosOf(args.todos) }) },
  skill: { names: ['Skill'], fields: { name: 'skill' } },
  question: { names: ['AskUserQuestion'], fields: { questions: 'questions' } },
  plan: { names: ['ExitPlanMode'], fields: { plan: 'plan' } },
  'stop-job': { names: ['TaskStop'], fields: { id: 'task_id' } },
}

export const TOOL_SUBJECTS: readonly Subject[] = Object.values(TOOLS).map(({ names }) => ({ names }))

/** Tools that Claude Code has, or had, and matchers therefore name. */
export const ABSENT_TOOLS = `MultiEdit NotebookEdit NotebookRead LS TodoRead BashOutput KillShell KillBash TaskOutput
  TaskCreate TaskUpdate TaskGet TaskList SlashCommand EnterPlanMode EnterWorktree ExitWorktree LSP Monitor SendMessage
  ToolSearch`.split(/\s+/)

export function todosOf(todos: unknown): JsonObject[] {
  return asList(todos).map((todo) => ({ activeForm: asObject(todo).content, ...asObject(todo) }))
}

export const toolName = (call: ToolCall): string => TOOLS[call.kind]?.names[0] ?? call.nativeName

export function toolSubject({ kind, nativeName }: ToolCall): Subject {
  return { names: TOOLS[kind]?.names ?? [nativeName], nativeName }
}

export function toolInput({ kind, args }: ToolCall, folders: Folders): JsonObject {
  const shape = TOOLS[kind]
  if (!shape) return args
  const input = { ...renameFields(args, shape.fields), ...shape.shown?.(args, folders) }
  if (kind === 'shell' && typeof args.command === 'string')
    input.command = withoutIdleCd(args.command, folderOf(args, folders))
  return input
}

/** Where a call runs. At home a shell stays in the folder of its last `cd`, and hooks are told that one. */
export const folderOf = (args: JsonObject, { cwd }: Folders): string => asText(args.workdir) || cwd

function withoutIdleCd(command: string, cwd: string): string {
  const prefix = `cd ${cwd} && `
  // Any other character could make the shell read the folder's name as code, which the hook has to see.
  return /^[\w./-]+$/.test(cwd) && command.startsWith(prefix) ? command.slice(prefix.length) : command
}

/** `call` with a hook's `updatedInput` in place of what the hook was shown. */
export function withInput(call: ToolCall, input: JsonObject, folders: Folders): ToolCall {
  const shape = TOOLS[call.kind]
  if (!shape) return { ...call, args: input }
  const args = restoreFields(call.args, input, shape.fields)
  if (shape.fields.path === 'file_path' && typeof args.path === 'string') args.path = absolutePath(args.path, folders)
  if (args.replaceAll === false && call.args.replaceAll === undefined) delete args.replaceAll
  return { ...call, args }
}

export function readCall(name: string, input: JsonObject, folders: Folders): ToolCall | undefined {
  const [kind] = Object.entries(TOOLS).find(([, { names }]) => names.includes(name)) ?? []
  return kind
    ? withInput({ id: 'call', kind: kind as ToolKind, nativeName: name, args: {} }, input, folders)
    : undefined
}
