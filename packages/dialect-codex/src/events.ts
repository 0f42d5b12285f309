import {
  type EventSpec,
  type JsonObject,
  named,
  type Occurrence,
  type OccurrenceKind,
  type Scene,
  type SessionFacts,
  type TokenUsage,
  type ToolCall,
} from '@dsh-hookbridge/hook-protocol'
import { shapeOf, toolSubject } from './tools.ts'
import { AFTER_TOOL, BEFORE_TOOL, BLOCK_NEEDS_REASON, ON_PERMISSION, type Restriction } from './unsupported-output.ts'
import * as outputs from './validators.ts'

/** What a block does: refuse a call, drop the prompt, replace a result, send the model back, or end the turn. */
export type BlockEffect = 'refuse-call' | 'refuse-approval' | 'drop' | 'replace-result' | 'continue' | 'end-turn'

type SharedField = 'turn' | 'model' | 'permissions' | 'agent'

export interface CodexEvent<Kind extends OccurrenceKind = OccurrenceKind> extends EventSpec<Kind> {
  /** Which of the optional shared fields the payload has. */
  readonly shares: readonly SharedField[]
  /** Absent: its output is not read. */
  readonly output?: typeof outputs.isPlainOutput
  readonly restrictions?: readonly Restriction[]
  /** The effect of exit 2 or a block; of `continue: false`; and of a failure under `onFailure: "block"`. */
  readonly block?: BlockEffect
  readonly stop?: BlockEffect
  readonly failure?: BlockEffect
  readonly plainStdout?: 'context' | 'fails'
  readonly takesContext?: boolean
  readonly longestTimeoutMs?: number
  readonly neverAsync?: boolean
}

export const DEFAULT_CONTEXT_TOKENS = 2500
const DEFAULT_AGENT_TYPE = 'default'

const ALL_SHARED = ['turn', 'model', 'permissions', 'agent'] as const
const NO_PERMISSIONS = ['turn', 'model', 'agent'] as const
const NO_AGENT = ['turn', 'model', 'permissions'] as const

function event<Kind extends OccurrenceKind>(
  on: Kind,
  shares: readonly SharedField[],
  rules: Partial<CodexEvent<Kind>>,
): CodexEvent {
  const defaults = {
    handlerTypes: ['command', 'mcp_tool'],
    timeoutMs: 600_000,
    fields: () => ({}),
    failure: rules.block ?? rules.stop,
  }
  return { on, shares, blocks: !!(rules.block ?? rules.stop), ...defaults, ...rules } as unknown as CodexEvent
}

const agentTypeOf = ({ subagent }: SessionFacts) => subagent?.type ?? DEFAULT_AGENT_TYPE
const BY_AGENT = { subject: (_: unknown, facts: SessionFacts) => named(agentTypeOf(facts)) }
const BY_TOOL = { subject: ({ call }: { call: ToolCall }) => toolSubject(call) }
const MAIN_ONLY = { when: (_: unknown, facts: SessionFacts) => !facts.subagent }
const STARTING = { output: outputs.isStartOutput, plainStdout: 'context', takesContext: true } as const
const BRIEF = { timeoutMs: 1000, longestTimeoutMs: 3000 }

const STOPPING = {
  output: outputs.isStopOutput,
  restrictions: [BLOCK_NEEDS_REASON],
  block: 'continue',
  stop: 'end-turn',
  plainStdout: 'fails',
} as const

const COMPACTING = {
  subject: ({ trigger }: { trigger: string }) => named(trigger),
  subjects: ['manual', 'auto'],
  fields: ({ trigger }: { trigger: string }) => ({ trigger }),
  output: outputs.isPlainOutput,
  stop: 'end-turn',
} as const

function toolFields({ call }: { call: ToolCall }, scene: Scene) {
  const [name] = toolSubject(call).names
  const remote = name === 'apply_patch' ? false : undefined
  return {
    tool_name: name,
    tool_input: shapeOf(call).input(call, scene),
    tool_use_id: call.id,
    tool_target_is_remote: remote,
  }
}

const stopFields = ({ continued, lastMessage }: Occurrence<'stop' | 'subagent-stop'>) => ({
  stop_hook_active: continued,
  last_assistant_message: lastMessage || null,
})

const requestFields = (
  { id, attempt, purpose }: Occurrence<'model-request-before' | 'model-request-after'>,
  scene: Scene,
) => ({
  kind: purpose === 'reply' ? 'sampling' : 'foreground_compaction',
  request_id: id,
  attempt_number: attempt,
  thread_id: scene.subagent?.id ?? scene.sessionId,
})

export function tokenCounts({
  inputTokens,
  outputTokens,
  cacheReadTokens = 0,
  reasoningTokens = 0,
}: TokenUsage): JsonObject {
  return {
    input_tokens: inputTokens + cacheReadTokens,
    cached_input_tokens: cacheReadTokens,
    output_tokens: outputTokens,
    reasoning_output_tokens: reasoningTokens,
    total_tokens: inputTokens + cacheReadTokens + outputTokens,
  }
}

export const EVENTS: Readonly<Record<string, CodexEvent>> = {
  SessionStart: event('session-start', ['model', 'permissions'], {
    ...MAIN_ONLY,
    ...STARTING,
    subject: ({ source }) => named(source),
    subjects: ['startup', 'resume', 'compact', 'clear', 'fork'],
    fields: ({ source }) => ({ source }),
    stop: 'end-turn',
  }),
  UserPromptSubmit: event('prompt', ALL_SHARED, {
    ...STARTING,
    fields: ({ prompt }) => ({ prompt }),
    output: outputs.isPromptOutput,
    restrictions: [BLOCK_NEEDS_REASON],
    block: 'drop',
    stop: 'end-turn',
  }),
  PreModelRequest: event('model-request-before', NO_PERMISSIONS, { fields: requestFields }),
  PostModelRequest: event('model-request-after', NO_PERMISSIONS, {
    fields: (occurrence, scene) => ({
      ...requestFields(occurrence, scene),
      status: occurrence.status,
      error: occurrence.error ?? null,
      token_usage: occurrence.usage ? tokenCounts(occurrence.usage) : null,
      response_id: occurrence.status === 'completed' ? occurrence.id : null,
    }),
  }),
  PreToolUse: event('tool-before', ALL_SHARED, {
    ...BY_TOOL,
    fields: toolFields,
    output: outputs.isPreToolOutput,
    restrictions: BEFORE_TOOL,
    block: 'refuse-call',
    takesContext: true,
  }),
  PermissionRequest: event('permission-request', ALL_SHARED, {
    ...BY_TOOL,
    fields({ call }, scene) {
      const { tool_name, tool_input } = toolFields({ call }, scene)
      return {
        tool_name,
        tool_input: tool_name === 'Bash' ? { ...tool_input, description: call.args.justification } : tool_input,
      }
    },
    output: outputs.isPermissionOutput,
    restrictions: ON_PERMISSION,
    block: 'refuse-approval',
  }),
  PostToolUse: event('tool-after', ALL_SHARED, {
    ...BY_TOOL,
    when: ({ result }) => !result.isError && result.facts.jobId === undefined,
    fields: ({ call, result, durationMs }, scene) => ({
      ...toolFields({ call }, scene),
      tool_response: shapeOf(call).response(result, call, durationMs),
    }),
    output: outputs.isPostToolOutput,
    restrictions: AFTER_TOOL,
    block: 'replace-result',
    stop: 'replace-result',
    takesContext: true,
  }),
  PreCompact: event('compact-before', NO_PERMISSIONS, COMPACTING),
  PostCompact: event('compact-after', NO_PERMISSIONS, COMPACTING),
  SubagentStart: event('subagent-start', ALL_SHARED, { ...BY_AGENT, ...STARTING, failure: 'end-turn' }),
  SubagentStop: event('subagent-stop', ALL_SHARED, {
    ...BY_AGENT,
    ...STOPPING,
    fields: (occurrence, scene) => ({
      ...stopFields(occurrence),
      transcript_path: scene.transcriptPath,
      agent_transcript_path: scene.subagentTranscriptPath,
    }),
  }),
  Stop: event('stop', NO_AGENT, { ...STOPPING, fields: stopFields }),
  Interrupt: event('interrupt', NO_AGENT, { ...MAIN_ONLY, ...BRIEF, output: outputs.isInterruptOutput }),
  SessionEnd: event('session-end', [], {
    ...BRIEF,
    subject: () => named('other'),
    subjects: ['other'],
    fields: () => ({ reason: 'other' }),
    handlerTypes: ['command'],
    neverAsync: true,
  }),
}

export function payload(name: string, occurrence: Occurrence, scene: Scene): JsonObject {
  const spec = EVENTS[name]
  const has = (field: SharedField) => spec?.shares.includes(field)
  return {
    session_id: scene.sessionId,
    ...(has('turn') && { turn_id: scene.turnId ?? scene.sessionId }),
    ...(has('agent') && scene.subagent && { agent_id: scene.subagent.id, agent_type: agentTypeOf(scene) }),
    transcript_path: scene.subagentTranscriptPath ?? scene.transcriptPath,
    cwd: scene.cwd,
    hook_event_name: name,
    ...(has('model') && { model: scene.model }),
    ...(has('permissions') && { permission_mode: scene.permissions.asks ? 'default' : 'bypassPermissions' }),
    ...spec?.fields(occurrence, scene),
  }
}
