import type { JsonObject, Scene, ToolCall, TranscriptEntry } from '@dsh-hookbridge/hook-protocol'
import { tokenCounts } from './events.ts'
import { shapeOf, toolSubject } from './tools.ts'

/** The release whose rollout format this is. */
const FORMAT_VERSION = '0.177.4'

type Item = readonly [type: string, payload: JsonObject]

const message = (role: string, type: string, text: string): Item => [
  'response_item',
  { type: 'message', role, content: [{ type, text }] },
]
const completed = (type: string, id: string, text: string): Item => [
  'event_msg',
  { type: 'item_completed', item: { type, id, content: [{ type: 'text', text }] } },
]

function callItem(call: ToolCall, scene: Scene): Item {
  // The file may have changed since, so a past edit is shown by its own text.
  const input = shapeOf(call).input(call, { ...scene, readFile: () => undefined })
  const [name] = toolSubject(call).names
  if (name === 'apply_patch')
    return ['response_item', { type: 'custom_tool_call', name, input: input.command, call_id: call.id }]
  const native = name === 'Bash' ? { name: 'exec_command', args: { cmd: input.command } } : { name, args: input }
  return [
    'response_item',
    { type: 'function_call', name: native.name, arguments: JSON.stringify(native.args), call_id: call.id },
  ]
}

function itemsOf(entry: TranscriptEntry, scene: Scene): Item[] {
  if (entry.role === 'tool') {
    const patched = entry.ran && toolSubject(entry.ran.call).names[0] === 'apply_patch'
    const type = patched ? 'custom_tool_call_output' : 'function_call_output'
    return [['response_item', { type, call_id: entry.callId, output: entry.text }]]
  }
  if (entry.role === 'user') {
    if (!entry.typed) return [message('developer', 'input_text', entry.text)]
    const { turnId, cwd, model, permissions } = scene
    const policies = {
      approval_policy: permissions.asks ? 'on-request' : 'never',
      sandbox_policy: { type: permissions.sandbox },
    }
    const context: Item = ['turn_context', { turn_id: turnId, cwd, model, ...policies }]
    return [context, message('user', 'input_text', entry.text), completed('UserMessage', entry.id, entry.text)]
  }
  const { id, text, calls, usage } = entry
  const count: Item[] = usage
    ? [['event_msg', { type: 'token_count', info: { last_token_usage: tokenCounts(usage) } }]]
    : []
  return [
    ...(text ? [completed('AgentMessage', id, text), message('assistant', 'output_text', text)] : []),
    ...calls.map((call) => callItem(call, scene)),
    ...count,
  ]
}

function numbered(items: readonly Item[], time: number, first: number): JsonObject[] {
  const timestamp = new Date(time).toISOString()
  return items.map(([type, payload], index) => ({ timestamp, ordinal: first + index, type, payload }))
}

export function transcriptHead({ sessionId, subagent, cwd, gitBranch }: Scene): JsonObject[] {
  const meta = {
    id: subagent?.id ?? sessionId,
    session_id: sessionId,
    cwd,
    cli_version: FORMAT_VERSION,
    originator: 'hookbridge',
  }
  return numbered([['session_meta', { ...meta, git: gitBranch && { branch: gitBranch } }]], Date.now(), 0)
}

export function transcriptLines(entry: TranscriptEntry, scene: Scene, previous: JsonObject | undefined): JsonObject[] {
  return numbered(itemsOf(entry, scene), entry.time, Number(previous?.ordinal ?? -1) + 1)
}
