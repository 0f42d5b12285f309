import {
  type EventSpec,
  type FailureCause,
  type HandlerType,
  mcpServerOf,
  named,
  type Occurrence,
  type OccurrenceKind,
  type Scene,
  type SessionFacts,
  type ToolCall,
} from '@dsh-hookbridge/hook-protocol'
import { errorText, hasFailed, toolResponse } from './responses.ts'
import { DEFAULT_AGENT_TYPE, folderOf, toolInput, toolName, toolSubject } from './tools.ts'
import type { SpecificOutput } from './validators.ts'

/** What a block does: refuse a call, drop what was to be sent, send the model back, comment on a result, or end the turn. */
export type BlockEffect = 'refuse-call' | 'drop' | 'continue' | 'comment' | 'end-turn'

export interface ClaudeEvent<Kind extends OccurrenceKind = OccurrenceKind> extends EventSpec<Kind> {
  readonly block?: BlockEffect
  /** The keys of `hookSpecificOutput` that count. */
  readonly output?: readonly (keyof SpecificOutput)[]
  readonly plainStdoutIsContext?: boolean
  /** Whether `continue: false` ends the turn. */
  readonly halts?: boolean
  /** Which of the optional shared fields the payload has. */
  readonly shares?: 'permissions' | 'model'
  readonly ignoresOnFailure?: boolean
  readonly ignoresExit2?: boolean
  /** Only `|` makes a list in its matcher. */
  readonly narrowMatcher?: boolean
}

const LOCAL: readonly HandlerType[] = ['command', 'mcp_tool']
const MECHANICAL: readonly HandlerType[] = [...LOCAL, 'http']
const ALL: readonly HandlerType[] = [...MECHANICAL, 'prompt', 'agent']
const CONTEXT = ['additionalContext'] as const

function event<Kind extends OccurrenceKind>(
  on: Kind,
  rules: Partial<ClaudeEvent<Kind>> & Pick<EventSpec<Kind>, 'fields'>,
) {
  const blocks = rules.block !== undefined && rules.block !== 'comment'
  return { on, blocks, handlerTypes: MECHANICAL, timeoutMs: 600_000, ...rules } as unknown as ClaudeEvent
}

const callFields = (call: ToolCall, scene: Scene) => ({
  tool_name: toolName(call),
  tool_input: toolInput(call, scene),
  tool_use_id: call.id,
})

function toolFields({ call }: { call: ToolCall }, scene: Scene) {
  const server = call.kind === 'mcp' ? mcpServerOf(call.nativeName) : undefined
  const cwd = call.kind === 'shell' || call.kind === 'powershell' ? folderOf(call.args, scene) : scene.cwd
  return { cwd, ...callFields(call, scene), mcp_server: server && { name: server } }
}

const ON_TOOL = {
  handlerTypes: ALL,
  shares: 'model',
  subject: ({ call }: { call: ToolCall }) => toolSubject(call),
} as const
const inMainAgent = (_: unknown, facts: SessionFacts) => !facts.subagent
const agentType = (_: unknown, facts: SessionFacts) => named(facts.subagent?.type ?? DEFAULT_AGENT_TYPE)
const BY_TRIGGER = { subject: ({ trigger }: { trigger: string }) => named(trigger), subjects: ['manual', 'auto'] }
const STOPPING = {
  block: 'continue',
  handlerTypes: ALL,
  halts: true,
  output: CONTEXT,
  shares: 'model',
  ignoresOnFailure: true,
} as const

const stopFields = ({ continued, lastMessage }: Occurrence<'stop' | 'subagent-stop'>) => ({
  stop_hook_active: continued,
  last_assistant_message: lastMessage,
  background_tasks: [],
  session_crons: [],
})
const ON_TASK = {
  block: 'refuse-call',
  handlerTypes: ALL,
  halts: true,
  fields: ({ id, subject }: { id: string; subject: string }) => ({ task_id: id, task_subject: subject }),
} as const
const ON_SWITCH = {
  subject: ({ to }: { to: string }) => named(to),
  fields: ({ from, to }: { from: string; to: string }) => ({
    from_model: from,
    to_model: to,
    requested_model: to,
    source: 'picker',
  }),
}

const ERRORS: Record<FailureCause, string> = {
  authentication: 'authentication_failed',
  billing: 'billing_error',
  'rate-limit': 'rate_limit',
  server: 'server_error',
  request: 'invalid_request',
  model: 'model_not_found',
  unknown: 'unknown',
}
const LOAD_REASONS = { start: 'session_start', nested: 'nested_traversal', compact: 'compact' }
const MEMORY_TYPES = { user: 'User', project: 'Project', local: 'Local' }

export const EVENTS: Readonly<Record<string, ClaudeEvent>> = {
  SessionStart: event('session-start', {
    when: inMainAgent,
    subject: ({ source }) => named(source),
    subjects: ['startup', 'resume', 'clear', 'compact', 'fork'],
    fields: ({ source }, { model }) => ({ source, model: source === 'compact' ? model : undefined }),
    handlerTypes: LOCAL,
    output: ['additionalContext', 'initialUserMessage', 'sessionTitle', 'watchPaths'],
    plainStdoutIsContext: true,
    exports: true,
  }),
  Setup: event('setup', {
    subject: ({ trigger }) => named(trigger),
    subjects: ['init', 'maintenance'],
    fields: ({ trigger }) => ({ trigger }),
    handlerTypes: LOCAL,
    output: CONTEXT,
    exports: true,
  }),
  InstructionsLoaded: event('instructions-loaded', {
    subject: ({ reason }) => named(LOAD_REASONS[reason]),
    subjects: [...Object.values(LOAD_REASONS), 'path_glob_match', 'include'],
    fields: ({ path, scope, reason }) => ({
      file_path: path,
      memory_type: MEMORY_TYPES[scope],
      load_reason: LOAD_REASONS[reason],
    }),
  }),
  UserPromptSubmit: event('prompt', {
    when: inMainAgent,
    fields: ({ prompt }) => ({ prompt }),
    block: 'drop',
    handlerTypes: ALL,
    timeoutMs: 30_000,
    output: ['additionalContext', 'sessionTitle'],
    plainStdoutIsContext: true,
    halts: true,
    shares: 'permissions',
  }),
  UserPromptExpansion: event('prompt-expansion', {
    when: inMainAgent,
    subject: ({ command }) => named(command),
    fields: ({ command, args, scope, prompt }) => ({
      expansion_type: 'slash_command',
      command_name: command,
      command_args: args,
      command_source: `${scope}Settings`,
      prompt,
    }),
    block: 'drop',
    handlerTypes: ALL,
    output: CONTEXT,
    plainStdoutIsContext: true,
    halts: true,
    shares: 'permissions',
  }),
  PreToolUse: event('tool-before', {
    ...ON_TOOL,
    when: ({ willFail }) => !willFail,
    fields: toolFields,
    block: 'refuse-call',
    output: ['permissionDecision', 'permissionDecisionReason', 'updatedInput', 'additionalContext'],
    halts: true,
  }),
  PermissionRequest: event('permission-request', {
    ...ON_TOOL,
    fields: (occurrence, scene) => ({
      ...toolFields(occurrence, scene),
      tool_use_id: undefined,
      permission_suggestions: [],
    }),
    block: 'refuse-call',
    ignoresExit2: true,
    output: ['decision'],
  }),
  PermissionDenied: event('permission-denied', {
    ...ON_TOOL,
    fields: (occurrence, scene) => ({ ...toolFields(occurrence, scene), reason: occurrence.reason }),
    output: ['retry'],
  }),
  PostToolUse: event('tool-after', {
    ...ON_TOOL,
    when: ({ call, result }) => !hasFailed(call, result),
    fields: ({ call, result, durationMs }, scene) => ({
      ...toolFields({ call }, scene),
      tool_response: toolResponse(call, result, durationMs),
      duration_ms: Math.round(durationMs),
    }),
    block: 'comment',
    output: ['additionalContext', 'updatedToolOutput', 'updatedMCPToolOutput'],
    halts: true,
  }),
  PostToolUseFailure: event('tool-after', {
    ...ON_TOOL,
    when: ({ call, result }) => hasFailed(call, result),
    fields: ({ call, result, durationMs }, scene) => ({
      ...toolFields({ call }, scene),
      error: errorText(result),
      is_interrupt: result.interrupted === true,
      duration_ms: Math.round(durationMs),
    }),
    block: 'comment',
    output: CONTEXT,
  }),
  PostToolBatch: event('tool-batch', {
    fields: ({ calls }, scene) => ({
      tool_calls: calls.map(({ call, text }) => ({ ...callFields(call, scene), tool_response: text })),
    }),
    block: 'end-turn',
    handlerTypes: ALL,
    output: CONTEXT,
    halts: true,
    shares: 'model',
  }),
  MessageDisplay: event('message-shown', {
    when: inMainAgent,
    fields: ({ id, text }, { turnId }) => ({ turn_id: turnId, message_id: id, index: 0, final: true, delta: text }),
    timeoutMs: 10_000,
    output: ['displayContent'],
  }),
  Stop: event('stop', { ...STOPPING, fields: stopFields }),
  StopFailure: event('turn-failed', {
    when: inMainAgent,
    subject: ({ cause }) => named(ERRORS[cause]),
    fields: ({ cause, message }) => ({ error: ERRORS[cause], error_details: message }),
    narrowMatcher: true,
  }),
  Interrupt: event('interrupt', { when: inMainAgent, fields: () => ({ source: 'user', reason: 'stop' }) }),
  SubagentStart: event('subagent-start', { subject: agentType, fields: () => ({}), output: CONTEXT }),
  SubagentStop: event('subagent-stop', {
    ...STOPPING,
    subject: agentType,
    fields: (occurrence, scene) => ({ ...stopFields(occurrence), agent_transcript_path: scene.subagentTranscriptPath }),
  }),
  TaskCreated: event('task-created', ON_TASK),
  TaskCompleted: event('task-completed', { ...ON_TASK, ignoresOnFailure: true }),
  Notification: event('notification', {
    subject: ({ about }) => named(`${about}_prompt`),
    fields: ({ about, message }) => ({ message, notification_type: `${about}_prompt` }),
    output: CONTEXT,
  }),
  PreCompact: event('compact-before', {
    ...BY_TRIGGER,
    fields: ({ trigger }) => ({ trigger, custom_instructions: null }),
    block: 'drop',
  }),
  PostCompact: event('compact-after', {
    ...BY_TRIGGER,
    fields: ({ trigger, summary }) => ({ trigger, compact_summary: summary }),
  }),
  PreModelSwitch: event('model-switch-before', {
    ...ON_SWITCH,
    block: 'drop',
    output: ['permissionDecision', 'permissionDecisionReason'],
  }),
  PostModelSwitch: event('model-switch-after', { ...ON_SWITCH, output: CONTEXT }),
  ConfigChange: event('config-change', {
    when: ({ label }) => label.endsWith('_settings') || label === 'skills',
    subject: ({ label }) => named(label),
    subjects: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
    fields: ({ label, path }) => ({ source: label, file_path: path }),
    block: 'drop',
  }),
  CwdChanged: event('cwd-change', {
    fields: ({ from, to }) => ({ old_cwd: from, new_cwd: to }),
    output: ['watchPaths'],
    exports: true,
  }),
  FileChanged: event('file-change', {
    subject: ({ path }, { cwd }) => ({ names: [path, path.slice(cwd.length + 1), path.split(/[/\\]/).at(-1) ?? ''] }),
    fields: ({ path, change }) => ({ file_path: path, event: change }),
    output: ['watchPaths'],
    narrowMatcher: true,
    exports: true,
  }),
  SessionEnd: event('session-end', {
    subject: ({ reason }) => named(reason),
    subjects: ['other', 'clear', 'resume', 'logout', 'prompt_input_exit', 'bypass_permissions_disabled'],
    fields: ({ reason }) => ({ reason }),
    timeoutMs: 1500,
  }),
}

export const UNCARRIED_EVENTS: Readonly<Record<string, string>> = {
  PreSkillShellCommand: 'skills in DSH run no embedded shell commands',
  TeammateIdle: 'the stock DSH profiles have no teams',
  DirectoryAdded: 'a DSH session has one workspace folder',
  WorktreeCreate: 'DSH does not make worktrees',
  WorktreeRemove: 'DSH does not remove worktrees',
  Elicitation: "DSH's MCP client does not support elicitation",
  ElicitationResult: "DSH's MCP client does not support elicitation",
}
