import type { JsonObject, ValuePath } from './json.ts'

interface HandlerBase {
  /** Absent: the event's default. */
  readonly timeoutMs?: number
  readonly statusMessage?: string
  /** A rule that the call has to meet, in the dialect's own syntax. */
  readonly condition?: string
  readonly once?: boolean
  /** A failed run counts as a block. */
  readonly failureBlocks?: boolean
  /** Nothing waits for it. With `rewake`, a block brings the model back. */
  readonly background?: 'quiet' | 'rewake'
  /** In the dialect's own unit; 0 for none. */
  readonly contextLimit?: number
}

export interface CommandHandler extends HandlerBase {
  readonly type: 'command'
  readonly command: string
  /** Replaces `command` on Windows. */
  readonly windowsCommand?: string
  /** If present, `command` is a program and no shell is used. */
  readonly args?: readonly string[]
  readonly shell?: 'bash' | 'powershell'
}

export interface HttpHandler extends HandlerBase {
  readonly type: 'http'
  readonly url: string
  readonly headers?: Readonly<Record<string, string>>
  readonly allowedEnvVars?: readonly string[]
}

export interface McpHandler extends HandlerBase {
  readonly type: 'mcp_tool'
  readonly server: string
  readonly tool: string
  readonly input?: JsonObject
  /** A `${field}` that is a whole string keeps its JSON type, and a missing one fails the run. */
  readonly strictFields?: boolean
}

export interface ModelHandler<Type extends 'prompt' | 'agent'> extends HandlerBase {
  readonly type: Type
  readonly prompt: string
  readonly model?: string
  readonly continueOnBlock?: boolean
}

export type Handler = CommandHandler | HttpHandler | McpHandler | ModelHandler<'prompt'> | ModelHandler<'agent'>
export type HandlerType = Handler['type']

/** Who a file speaks for. `configured` is a path named in the bridge's own config. */
export type Scope = 'managed' | 'user' | 'configured' | 'project'

export interface Plugin {
  readonly name: string
  readonly root: string
  readonly dataDir: string
  /** Its hooks count on `dataDir` being there. */
  readonly needsDataDir?: boolean
  readonly options?: JsonObject
}

export interface Origin {
  readonly scope: Scope
  readonly file: string
  /** The dialect's word for this kind of file, such as `local_settings`. */
  readonly label: string
  readonly plugin?: Plugin
  /** The folder of the skill that has to be invoked before these hooks count. */
  readonly skill?: string
}

/** One handler on one event. Plain JSON, so that a trusted one can be stored. */
export interface Hook {
  /** Short, and the same for the same declaration in every worktree and session. */
  readonly id: string
  readonly dialect: string
  readonly event: string
  readonly matcher?: string
  readonly handler: Handler
  /** The handler as its author wrote it. */
  readonly declared: JsonObject
  readonly origin: Origin
  readonly path: ValuePath
  /** Of the hooks that match one occurrence, those with the same key run once. */
  readonly duplicateKey?: string
  /** Why it can never run. */
  readonly unsupported?: string
  /** What in the user's config switches it off. */
  readonly switchedOff?: string
  /** Where the home program asks about each handler: whether it has a yes for this one. */
  readonly approvedAtHome?: boolean
}

export interface Diagnostic {
  /** An error means that something the user declared will not run. */
  readonly severity: 'error' | 'warning'
  readonly file: string
  readonly message: string
  readonly path?: ValuePath
  readonly line?: number
  readonly column?: number
}

/** What a handler runs, in a line for people. */
export function describeHandler(handler: Handler): string {
  switch (handler.type) {
    case 'command':
      return [handler.command, ...(handler.args ?? [])].join(' ')
    case 'http':
      return handler.url
    case 'mcp_tool':
      return `${handler.server}/${handler.tool}`
    default:
      return handler.prompt
  }
}
