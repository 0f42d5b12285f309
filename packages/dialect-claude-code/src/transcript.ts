import { asText, type JsonObject, type Scene, type TranscriptEntry } from '@dsh-hookbridge/hook-protocol'
import { hasFailed, toolResponse } from './responses.ts'
import { toolInput, toolName } from './tools.ts'

/** The release whose transcript format this is. */
const FORMAT_VERSION = '2.1.358'

function bodyOf(entry: TranscriptEntry, scene: Scene): JsonObject {
  if (entry.role === 'user') {
    return { type: 'user', message: { role: 'user', content: entry.text }, isMeta: entry.typed ? undefined : true }
  }
  if (entry.role === 'tool') {
    const { ran } = entry
    const failed = ran ? hasFailed(ran.call, ran.result) : entry.isError
    const content = [{ type: 'tool_result', tool_use_id: entry.callId, content: entry.text, is_error: failed }]
    const toolUseResult = ran && !failed ? toolResponse(ran.call, ran.result) : entry.text
    return { type: 'user', message: { role: 'user', content }, toolUseResult }
  }
  const { id, model, reasoning, text, calls, usage } = entry
  const content = [
    ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: '' }] : []),
    ...(text ? [{ type: 'text', text }] : []),
    ...calls.map((call) => ({ type: 'tool_use', id: call.id, name: toolName(call), input: toolInput(call, scene) })),
  ]
  const tokens = {
    input_tokens: usage?.inputTokens ?? 0,
    output_tokens: usage?.outputTokens ?? 0,
    cache_read_input_tokens: usage?.cacheReadTokens ?? 0,
    cache_creation_input_tokens: usage?.cacheWriteTokens ?? 0,
  }
  const stopReason = calls.length > 0 ? 'tool_use' : 'end_turn'
  return {
    type: 'assistant',
    message: { id, type: 'message', role: 'assistant', model, content, stop_reason: stopReason, usage: tokens },
  }
}

export function transcriptLines(entry: TranscriptEntry, scene: Scene, previous: JsonObject | undefined): JsonObject[] {
  return [
    {
      ...bodyOf(entry, scene),
      uuid: entry.id,
      parentUuid: asText(previous?.uuid) || null,
      sessionId: scene.sessionId,
      timestamp: new Date(entry.time).toISOString(),
      cwd: scene.cwd,
      isSidechain: scene.subagent !== undefined,
      agentId: scene.subagent?.id,
      userType: 'external',
      version: FORMAT_VERSION,
      gitBranch: scene.gitBranch ?? '',
    },
  ]
}
