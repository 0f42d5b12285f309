// The parts of DSH that Hookbridge touches, written out because nothing of DSH may be imported at run time.
// A member marked optional exists on some DSH lines only, and is used through `compat.ts`.
import type { JsonObject, Permissions, TokenUsage } from '@dsh-hookbridge/hook-protocol'

export interface Block {
  readonly type: string
  readonly text?: string
  readonly id?: string
  readonly name?: string
  readonly arguments?: string
  readonly toolCallId?: string
  readonly content?: readonly Block[]
  readonly isError?: boolean
}

export interface Message {
  readonly id: string
  readonly role: string
  readonly content: readonly Block[]
  readonly source: { readonly kind: string } & JsonObject
  readonly toolCallId?: string
  readonly isError?: boolean
}

export interface SessionEvent {
  readonly type: string
  readonly time: number
  readonly data: JsonObject
  readonly surfaceOp?: unknown
}

export interface Route {
  readonly provider: string
  readonly model: string
  readonly reasoningEffort?: string
}

export interface Session {
  readonly id: string
  readonly header: {
    readonly version?: number
    readonly cwd?: string
    readonly origin?: string
    readonly parentSession?: string
  }
  readonly seq: number
  readonly events?: readonly SessionEvent[]
  snapshotEvents?(): readonly SessionEvent[]
  toolHistory?(): unknown
  append(type: string, data: object, options?: object): unknown
  deriveMessages(): readonly Message[]
  requestHeader(): { readonly config: Route; readonly system?: string; readonly tools?: unknown } | undefined
}

export interface Agent {
  readonly id: string
  readonly ctx: Host
  readonly session: Session
  readonly options: Partial<Route> & JsonObject
  readonly inbox: { readonly nextTurn?: readonly Message[]; remove(id: string): unknown }
  readonly model?: { current(): Route | undefined; select(route: Route): unknown }
  followup(message: Message): void
  steer(message: Message): void
  inject(message: Message): void
  cancel(cause: object, options?: object): void
  whenIdle(): Promise<void>
}

export interface Exec {
  readonly callId: string
  readonly name: string
  /** Text, if the model's JSON was malformed. */
  arguments: unknown
  readonly agent?: Agent
  readonly parent?: unknown
  readonly signal: AbortSignal
}

export interface ExecResult {
  readonly isError: boolean
  readonly value?: unknown
  readonly content: readonly Block[]
  readonly error?: { readonly message: string }
}

export type PreDecision = { readonly kind: string; readonly reason?: string }
export type PostDecision = { readonly kind: string; readonly content?: unknown; readonly value?: unknown } & JsonObject
export type StepDecision = { readonly kind: string; readonly messages?: readonly Message[] }

export interface ApprovalRequest {
  readonly agent: Agent
  readonly toolName: string
  readonly callId?: string
  readonly reason?: string
  readonly signal?: AbortSignal
}
export type ApprovalOutcome = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable'

export interface Failure {
  readonly code: string
  readonly message: string
}

export interface Chunk {
  readonly type: string
  readonly text?: string
  readonly usage?: TokenUsage
  readonly reason?: { readonly kind: string; readonly failure?: Failure }
}

export interface StreamOptions {
  readonly sessionId?: string
  readonly purpose?: string
  readonly signal?: AbortSignal
}

export interface SubagentRun {
  readonly result: Promise<{ readonly structured?: unknown; readonly stopReason: string }>
  dispose(): Promise<void>
}

export interface ShellResult {
  readonly exitCode: number | null
  readonly signal: string | null
  readonly timedOut: boolean
  readonly stdout: { readonly text: string; readonly truncated: boolean }
  readonly stderr: { readonly text: string }
  readonly sandbox?: { readonly mode: string; readonly denied: boolean }
}

export interface Question {
  readonly id: string
  readonly header: string
  readonly question: string
  readonly detail?: string
  readonly options: readonly { readonly label: string; readonly description?: string }[]
}

export interface CommandCall {
  readonly agent: Agent
  readonly rawInput: string
  readonly signal: AbortSignal
}

export interface Services {
  agents: { get(id: string): Agent | undefined; list?(): readonly Agent[] }
  approval: {
    readonly config?: { readonly policy?: string }
    overrideOf?(session: Session): string | undefined
    request(request: ApprovalRequest): Promise<ApprovalOutcome>
  }
  commands: {
    register(command: {
      name: string
      description: string
      input: object
      handler(call: CommandCall): Promise<object>
    }): unknown
  }
  headlessStartup: object
  llm: {
    stream(options: object): AsyncIterable<Chunk>
    listProviders(): readonly { readonly id: string }[]
    listModels(provider: string): Promise<readonly { readonly id: string }[]>
  }
  loader: { await(): Promise<unknown> }
  sandboxPolicy: { resolve(request: { session: Session; mode?: string }): { readonly mode: Permissions['sandbox'] } }
  sessionTitle: { rename(session: Session, title: string): unknown }
  shell: {
    readonly sandboxMode?: string
    resolve(request: object): object
    run?(spec: object): Promise<ShellResult>
    execute?(spec: object): Promise<{ result(): Promise<ShellResult> }>
  }
  skills: {
    get(name: string, lookup: object): Promise<{ readonly path?: string; readonly source?: string } | undefined>
  }
  subagents: {
    start?(provider: string, request: object): Promise<SubagentRun>
    startActivation?(spec: object): Promise<SubagentRun>
  }
  tools: {
    get(name: string, agent: Agent): { execute(args: unknown, exec: object): Promise<unknown> } | undefined
    schemas(agent: Agent): readonly { readonly name: string }[]
    executionMode?(exec: Exec): { readonly kind: string }
  }
  userQuestions: {
    ask(request: {
      agent: Agent
      signal?: AbortSignal
      questions: Question[]
    }): Promise<{ answers: readonly { selected: readonly string[] }[] }>
  }
  workingDirectory: { get(session: Session): string | undefined }
}

/** A Cordis context. */
export interface Host {
  readonly root: Host
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  on(event: string, listener: (...args: never[]) => unknown, options?: object): () => unknown
  effect(start: () => () => unknown): () => unknown
  inject(services: string[], start: (host: Host) => void): { dispose(): unknown }
  waterfall(...args: unknown[]): Promise<unknown>
}
