import { resolve } from 'node:path'
import {
  absolutePath,
  asList,
  asObject,
  asText,
  type FieldNames,
  type JsonObject,
  lookUp,
  mcpServerOf,
  renameFields,
  restoreFields,
  type ToolCall,
  type ToolKind,
} from '@dsh-hookbridge/hook-protocol'

export interface Folders {
  readonly cwd: string
  readonly homeDir: string
}

interface ToolShape {
  readonly kind: ToolKind
  /** DSH's arguments, with the protocol's names for them. */
  readonly fields: FieldNames
  /** Arguments that take more than a new name, each way. */
  read?(native: JsonObject, folders: Folders): JsonObject
  write?(args: JsonObject, original: JsonObject): JsonObject
}

/** DSH requires a description, which a rewrite often leaves out. */
const keepDescription = (args: JsonObject, { description }: JsonObject) => ({
  description: args.description || description,
})

const shell = (kind: ToolKind): ToolShape => ({
  kind,
  fields: { command: 'command', description: 'description', timeoutMs: 'timeoutMs', run_in_background: 'background' },
  read: ({ workdir, sandbox_permissions: mode, justification }, { cwd }) => ({
    ...(typeof workdir === 'string' && { workdir: resolve(cwd, workdir) }),
    ...(mode !== undefined && { leavesSandbox: true, justification }),
  }),
  // The persistent shell takes a command and nothing else.
  write: (args, original) =>
    'description' in original
      ? keepDescription(args, original)
      : { description: undefined, timeoutMs: undefined, run_in_background: undefined },
})

const agent = (runsInBackground: boolean): ToolShape => ({
  kind: 'agent',
  fields: { description: 'description', prompt: 'prompt', run_in_background: 'background' },
  write: (args, original) => ({
    ...keepDescription(args, original),
    run_in_background: args.background ?? (runsInBackground ? original.run_in_background : undefined),
  }),
})

const TOOLS: Record<string, ToolShape> = {
  bash: shell('shell'),
  pwsh: shell('powershell'),
  read: { kind: 'read', fields: { file_path: 'path', offset: 'offset', limit: 'limit' } },
  read_image: { kind: 'read', fields: { file_path: 'path' } },
  write: { kind: 'write', fields: { file_path: 'path', content: 'content' } },
  edit: {
    kind: 'edit',
    fields: { file_path: 'path', old_string: 'oldText', new_string: 'newText', replace_all: 'replaceAll' },
  },
  glob: { kind: 'glob', fields: { pattern: 'pattern', path: 'path' } },
  grep: { kind: 'grep', fields: { pattern: 'pattern', path: 'path', include: 'glob' } },
  web_fetch: { kind: 'fetch', fields: { url: 'url' } },
  web_search: {
    kind: 'search',
    fields: {},
    read: ({ queries }) => ({ query: asList(queries).join('\n') }),
    write: ({ query }) => ({ queries: asText(query).split('\n') }),
  },
  subagent: agent(true),
  subagent_fork: agent(false),
  todo_write: {
    kind: 'todo',
    fields: { todos: 'todos' },
    write: ({ todos }) => ({
      todos: asList(todos).map((todo) => renameFields(asObject(todo), { content: 'content', status: 'status' })),
    }),
  },
  skill: { kind: 'skill', fields: { name: 'name' } },
  ask_user_question: { kind: 'question', fields: { questions: 'questions' } },
  exit_plan_mode: { kind: 'plan', fields: { plan: 'plan' } },
  job_kill: { kind: 'stop-job', fields: { job_id: 'id' } },
}

/** `str_replace_editor` is several tools in one, told apart by its `command`. */
const EDITOR: Record<string, ToolShape> = {
  view: {
    kind: 'read',
    fields: { path: 'path' },
    read({ view_range: range }) {
      const [first, last] = asList(range)
      if (typeof first !== 'number') return {}
      return { offset: first, ...(typeof last === 'number' && last >= first && { limit: last - first + 1 }) }
    },
    write({ offset, limit }) {
      const first = typeof offset === 'number' ? offset : 1
      return {
        view_range:
          (offset ?? limit) === undefined ? undefined : [first, typeof limit === 'number' ? first + limit - 1 : -1],
      }
    },
  },
  create: { kind: 'write', fields: { path: 'path', file_text: 'content' } },
  str_replace: {
    kind: 'edit',
    fields: { path: 'path', old_str: 'oldText', new_str: 'newText' },
    read: (native) => ({ newText: native.new_str ?? '' }),
    write({ replaceAll }) {
      if (replaceAll) throw new Error('this editor cannot replace every occurrence')
      return {}
    },
  },
  insert: {
    kind: 'edit',
    fields: { path: 'path', new_str: 'newText', insert_line: 'insertAfterLine' },
    read: () => ({ oldText: '' }),
    write: ({ oldText }) => (oldText ? { command: 'str_replace', old_str: oldText, insert_line: undefined } : {}),
  },
}

const FILE_KINDS: readonly ToolKind[] = ['read', 'write', 'edit']

function shapeOf(name: string, native: JsonObject): ToolShape | undefined {
  return name === 'str_replace_editor' ? lookUp(EDITOR, asText(native.command)) : lookUp(TOOLS, name)
}

export function toToolCall(id: string, name: string, rawArguments: unknown, folders: Folders): ToolCall {
  const native = asObject(rawArguments)
  const shape = shapeOf(name, native)
  if (!shape) return { id, kind: mcpServerOf(name) ? 'mcp' : 'other', nativeName: name, args: native }
  const args = { ...renameFields(native, shape.fields), ...shape.read?.(native, folders) }
  if (FILE_KINDS.includes(shape.kind) && typeof args.path === 'string') args.path = absolutePath(args.path, folders)
  return { id, kind: shape.kind, nativeName: name, args, nativeArgs: native }
}

/** DSH's arguments for a rewritten call. What hooks never saw, such as `workdir`, is kept. Throws if the tool cannot do it. */
export function toArguments({ kind, nativeName, args }: ToolCall, rawArguments: unknown): JsonObject {
  const original = asObject(rawArguments)
  const shape = shapeOf(nativeName, original)
  const native =
    shape?.kind === kind ? { ...restoreFields(original, args, shape.fields), ...shape.write?.(args, original) } : args
  return JSON.parse(JSON.stringify(native), (_key, value: unknown) => Object.freeze(value))
}
