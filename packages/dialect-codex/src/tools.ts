import {
  asText,
  isObject,
  type JsonObject,
  mergedOutput,
  type Subject,
  type ToolCall,
  type ToolKind,
  type ToolResult,
} from '@dsh-hookbridge/hook-protocol'
import { callOfPatch, type Files, patchOf, withPatch } from './patch-calls.ts'
import { pathInPatch } from './patch-format.ts'
import { headAndTail } from './wording.ts'

interface ToolShape {
  /** The name that hooks are told, then its aliases. Absent: the host's own. */
  readonly names?: readonly [string, ...string[]]
  input(call: ToolCall, files: Files): JsonObject
  /** Throws if the input cannot be turned into this call. */
  rewritten(call: ToolCall, input: JsonObject, files: Files): ToolCall
  response(result: ToolResult, call: ToolCall, durationMs: number): unknown
}

const LONGEST_SHELL_OUTPUT = 40_000

function textField(input: JsonObject, field: string): string {
  const value = input[field]
  if (typeof value !== 'string') throw new Error(`${field} must be text`)
  return value
}

const shell: ToolShape = {
  names: ['Bash'],
  input: ({ args }) => ({ command: args.command }),
  rewritten: (call, input) => ({ ...call, args: { ...call.args, command: textField(input, 'command') } }),
  response: ({ facts }) => headAndTail(mergedOutput(facts), LONGEST_SHELL_OUTPUT),
}

const patch: ToolShape = {
  names: ['apply_patch', 'Edit', 'Write'],
  input: (call, files) => ({ command: patchOf(call, files) }),
  rewritten(call, input, files) {
    const text = textField(input, 'command')
    return text.trim() === patchOf(call, files).trim() ? call : withPatch(call, text, files)
  },
  response(_result, { kind, args }, durationMs) {
    const file = `${kind === 'write' ? 'A' : 'M'} ${pathInPatch(asText(args.path))}`
    return `Exit code: 0\nWall time: ${Math.round(durationMs / 100) / 10} seconds\nOutput:\nSuccess. Updated the following files:\n${file}\n`
  },
}

const untranslated: ToolShape = {
  input: (call) => call.nativeArgs ?? call.args,
  rewritten: (call, input) => ({
    ...call,
    kind: call.kind === 'mcp' ? 'mcp' : 'other',
    args: input,
    nativeArgs: input,
  }),
  response: ({ text }) => text,
}

const TOOLS: Partial<Record<ToolKind, ToolShape>> = {
  shell,
  powershell: shell,
  write: patch,
  edit: patch,
  agent: {
    names: ['spawn_agent', 'Agent'],
    input: ({ args }) => ({ message: args.prompt }),
    rewritten: (call, input) => ({ ...call, args: { ...call.args, prompt: textField(input, 'message') } }),
    response: ({ facts }) => JSON.stringify({ agent_id: facts.agentId }),
  },
  mcp: { ...untranslated, response: ({ facts }) => ({ ...facts, isError: false }) },
}

export const shapeOf = ({ kind }: ToolCall): ToolShape => TOOLS[kind] ?? untranslated

export const toolSubject = (call: ToolCall): Subject => ({
  names: shapeOf(call).names ?? [call.nativeName],
  nativeName: call.nativeName,
})

export const TOOL_SUBJECTS: readonly Subject[] = Object.values(TOOLS).flatMap(({ names }) => (names ? { names } : []))

/** Tools that Codex has, and matchers therefore name. */
export const ABSENT_TOOLS =
  `view_image update_plan wait_agent send_input close_agent list_mcp_resources read_mcp_resource
  request_user_input`.split(/\s+/)

export function withInput(call: ToolCall, input: unknown, files: Files): ToolCall {
  if (!isObject(input)) throw new Error('updatedInput must be an object')
  return shapeOf(call).rewritten(call, input, files)
}

export function readCall(name: string, input: JsonObject, files: Files): ToolCall | undefined {
  if (name === 'apply_patch') return callOfPatch(textField(input, 'command'), files)
  const [kind] = Object.entries(TOOLS).find(([, { names }]) => names?.[0] === name) ?? []
  return kind ? withInput({ id: 'call', kind: kind as ToolKind, nativeName: name, args: {} }, input, files) : undefined
}
