import type { Handler } from './hook.ts'
import type { Env, JsonObject } from './json.ts'

/** How a dialect's home program treats a hook's process. */
export interface ProcessRules {
  /** `sh`: /bin/sh, or Git Bash on Windows. `account`: the user account's shell, or PowerShell on Windows. */
  readonly shell: 'sh' | 'account'
  /** From SIGTERM to SIGKILL. With 0, no SIGTERM is sent. */
  readonly termGraceMs: number
  /** How long to wait, once the hook has exited, for a child that holds its output. Absent: until the timeout. */
  readonly heldOutputWaitMs?: number
  /** Whether `{"async": true}` as the first line of stdout sends the hook to the background. */
  readonly firstLineDetaches: boolean
  /** What follows the payload on stdin. Absent: a line break. */
  readonly inputEnding?: string
  /** Further background hooks queue. */
  readonly backgroundAtOnce: number
}

/** Limits that config files set on handlers. An absent list allows everything. */
export interface Allowlists {
  readonly httpUrls?: readonly string[]
  readonly httpEnvVars?: readonly string[]
}

export interface ModelQuestion {
  readonly text: string
  readonly model?: string
  readonly signal: AbortSignal
}

export interface ConfinedCommand {
  readonly command: string
  readonly stdin: string
  readonly cwd: string
  readonly env: Env
  readonly timeoutMs: number
  readonly signal: AbortSignal
  /** A sandbox mode, or `session` for the session's own. */
  readonly mode: string
}

/** What executors need of a host. A host offers what it can, and each throws with a reason a user can read. */
export interface HostServices {
  /** Resolves with the result's text. */
  callMcpTool?(server: string, tool: string, input: JsonObject, signal: AbortSignal): Promise<string>
  /** One model call, after the conversation so far. Resolves with the answer's text. */
  askModel?(question: ModelQuestion): Promise<string>
  /** Runs a subagent that can only read. Resolves with its answer, which fits `schema`. */
  askAgent?(question: ModelQuestion, schema: JsonObject): Promise<unknown>
  /** Runs a command through the host's shell and sandbox. */
  runConfined?(command: ConfinedCommand): Promise<RunResult>
}

/** All that is known of a run before its event comes. */
export interface Launch<Kind extends Handler = Handler> {
  /** With its placeholders filled in. */
  readonly handler: Kind
  readonly cwd: string
  /** The whole environment. */
  readonly env: Env
  readonly process: ProcessRules
}

export interface Job<Kind extends Handler = Handler> extends Launch<Kind> {
  readonly payload: JsonObject
  /** `payload` as one line of JSON, with no line break after it. */
  readonly payloadText: string
  readonly allowlists: Allowlists
  readonly host: HostServices
  /** For information: the engine keeps the time. */
  readonly timeoutMs: number
  /** Aborts at the timeout and on cancellation. The executor then stops what it started, and settles. */
  readonly signal: AbortSignal
  /** Says that nothing should wait for this run any longer, with a new timeout if the hook named one. */
  detach(timeoutMs?: number): void
}

export type RunResult =
  | {
      readonly status: 'exited'
      readonly code: number
      readonly stdout: string
      readonly stderr: string
      /** A child still held the output open when reading stopped. */
      readonly outputHeld?: boolean
      /** Something the user should hear of, whatever the output says. */
      readonly warning?: string
    }
  | { readonly status: 'judged'; readonly ok: boolean; readonly reason: string; readonly impossible?: boolean }
  /** `problem` completes the sentence "The hook …", as in "timed out after 5 s". */
  | { readonly status: 'failed'; readonly problem: string; readonly stderr?: string }
  | { readonly status: 'cancelled' }
  | { readonly status: 'detached' }

/** Runs one type of handler. */
export interface Executor<Kind extends Handler = Handler> {
  readonly type: Kind['type']
  /** A throw counts as a failed run. */
  run(job: Job<Kind>): Promise<RunResult>
  /** Calls `task` when there is room for it. Time in the queue does not count towards the timeout. */
  queue?<T>(launch: Launch<Kind>, task: () => Promise<T>): Promise<T>
  /**
   * These launches, likeliest first, may soon be run for `owner`; what was prepared for it before and is not among them
   * can go. Once `signal` aborts the moment for preparing has passed, but what is ready stays.
   */
  prepare?(owner: string, launches: readonly Launch<Kind>[], signal?: AbortSignal): void
  dispose?(): Promise<void>
}
