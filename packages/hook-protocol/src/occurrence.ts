import type { ToolCall, ToolResult } from './tool-call.ts'

export interface TokenUsage {
  readonly inputTokens: number
  readonly outputTokens: number
  readonly cacheReadTokens?: number
  readonly cacheWriteTokens?: number
  readonly reasoningTokens?: number
}

export type FailureCause = 'authentication' | 'billing' | 'rate-limit' | 'server' | 'request' | 'model' | 'unknown'

interface Stopping {
  /** A hook has already sent the model back in this turn. */
  continued: boolean
  lastMessage: string
}
interface Task {
  id: string
  subject: string
}
interface ModelSwitch {
  from: string
  to: string
}
interface ModelRequest {
  id: string
  attempt: number
  purpose: 'reply' | 'compaction'
}

/** Everything that can happen in a host, in no dialect's words. */
interface Details {
  'session-start': { source: 'startup' | 'resume' | 'clear' | 'compact' | 'fork' }
  'session-end': { reason: string }
  setup: { trigger: 'init' | 'maintenance' }
  'instructions-loaded': { path: string; scope: 'user' | 'project' | 'local'; reason: 'start' | 'nested' | 'compact' }
  prompt: { prompt: string }
  'prompt-expansion': { prompt: string; command: string; args: string; scope: 'user' | 'project' }
  /** `willFail`: the host has already decided that the call cannot work, and will not run it. */
  'tool-before': { call: ToolCall; willFail?: boolean }
  'permission-request': { call: ToolCall }
  'permission-denied': { call: ToolCall; reason: string }
  'tool-after': { call: ToolCall; result: ToolResult; durationMs: number }
  'tool-batch': { calls: readonly { call: ToolCall; text: string }[] }
  'message-shown': { id: string; text: string }
  stop: Stopping
  'turn-failed': { cause: FailureCause; message: string }
  interrupt: object
  'subagent-start': object
  'subagent-stop': Stopping
  'task-created': Task
  'task-completed': Task
  notification: { about: 'permission' | 'idle'; message: string }
  'compact-before': { trigger: 'manual' | 'auto' }
  'compact-after': { trigger: 'manual' | 'auto'; summary: string }
  'model-switch-before': ModelSwitch
  'model-switch-after': ModelSwitch
  'model-request-before': ModelRequest
  'model-request-after': ModelRequest & {
    status: 'completed' | 'failed' | 'cancelled'
    error?: string
    usage?: TokenUsage
  }
  /** `label` is that of the file's `Origin`. */
  'config-change': { path: string; label: string }
  'cwd-change': { from: string; to: string }
  'file-change': { path: string; change: 'add' | 'change' | 'unlink' }
}

export type OccurrenceKind = keyof Details
export type Occurrence<Kind extends OccurrenceKind = OccurrenceKind> = {
  [Each in Kind]: Readonly<{ kind: Each } & Details[Each]>
}[Kind]

export interface Permissions {
  readonly sandbox: 'read-only' | 'workspace-write' | 'danger-full-access'
  /** Whether the host puts requests for approval to anyone. */
  readonly asks: boolean
  readonly planning: boolean
}

/** What the host knows of the session in which something occurs. */
export interface SessionFacts {
  /** Safe in a file name. In a subagent it is still the main session's. */
  readonly sessionId: string
  readonly cwd: string
  /** The session runs one task with no person at it. */
  readonly unattended?: boolean
  readonly turnId?: string
  readonly model: string
  readonly effort?: string
  readonly contextWindow?: number
  readonly permissions: Permissions
  readonly subagent?: { readonly id: string; readonly type?: string }
}

/** What a dialect needs beside the occurrence. The functions keep I/O out of dialects. */
export interface Scene extends SessionFacts {
  readonly projectDir: string
  readonly homeDir: string
  readonly gitBranch?: string
  /** The main session's transcript. */
  readonly transcriptPath: string
  readonly subagentTranscriptPath?: string
  /** A file's text as it was before the call at hand. */
  readFile(path: string): string | undefined
  /** Keeps text that is too long for the model, and gives its path. */
  saveText(text: string): string
  /** A file of this hook's own, for shell code to run before later shell calls. */
  exportsFile(hookId: string): string
}

/** One message of a conversation, as a transcript needs it. */
export type TranscriptEntry = { readonly id: string; readonly time: number } & (
  | { readonly role: 'user'; readonly text: string; readonly typed: boolean }
  | {
      readonly role: 'assistant'
      readonly text: string
      readonly reasoning: string
      readonly calls: readonly ToolCall[]
      readonly model: string
      readonly usage?: TokenUsage
    }
  | {
      readonly role: 'tool'
      readonly callId: string
      readonly text: string
      readonly isError: boolean
      /** Known only for calls that ran in this process. */
      readonly ran?: { readonly call: ToolCall; readonly result: ToolResult }
    }
)
