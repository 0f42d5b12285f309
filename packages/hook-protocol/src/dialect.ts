import type { ProcessRules, RunResult } from './executor.ts'
import type { Handler, HandlerType, Hook } from './hook.ts'
import type { Env, JsonObject } from './json.ts'
import type { Occurrence, OccurrenceKind, Scene, SessionFacts, TranscriptEntry } from './occurrence.ts'
import type { Outcome } from './outcome.ts'
import type { ToolCall } from './tool-call.ts'

/** What a matcher is tried on. */
export interface Subject {
  /** The name that the hook is told, then its aliases. */
  readonly names: readonly string[]
  /** The host's name for a tool, which only a plain matcher may use. */
  readonly nativeName?: string
}

export type Matcher = (subject: Subject) => boolean

export interface EventSpec<Kind extends OccurrenceKind = OccurrenceKind> {
  readonly on: Kind
  when?(occurrence: Occurrence<Kind>, facts: SessionFacts): boolean
  /** Absent: the event ignores its matcher. */
  subject?(occurrence: Occurrence<Kind>, facts: SessionFacts): Subject
  /** Every value the subject can have, where that is a closed list. */
  readonly subjects?: readonly string[]
  /** The payload, less the fields that all events share. */
  fields(occurrence: Occurrence<Kind>, scene: Scene): JsonObject
  /** Whether a hook can stop what is about to happen, or keep it from the model. */
  readonly blocks: boolean
  /** Its hooks get a file of the scene's `exportsFile`. */
  readonly exports?: boolean
  readonly handlerTypes: readonly HandlerType[]
  readonly timeoutMs: number
}

export interface Firing {
  readonly hook: Hook
  readonly occurrence: Occurrence
  readonly scene: Scene
  /** The run had gone to the background. */
  readonly late?: boolean
}

export type HandlerReading =
  | { readonly handler: Handler; readonly duplicateKey?: string; readonly problem?: never }
  | { readonly problem: string; readonly handler?: never }

/** One program's hook language. Pure: no I/O, and nothing of any host. */
export interface Dialect {
  readonly name: string
  readonly title: string
  readonly events: Readonly<Record<string, EventSpec>>
  /** Events of the home program that no occurrence stands for, each with the reason. */
  readonly uncarriedEvents: Readonly<Record<string, string>>
  /** The fields that each type of handler may have. */
  readonly handlerFields: Readonly<Record<string, readonly string[]>>
  /** What the built-in tools of a host can be matched as. */
  readonly toolSubjects: readonly Subject[]
  /** Tools of the home program that no call is ever presented as. */
  readonly absentTools: readonly string[]
  readonly process: ProcessRules
  /** After a compaction, in the order in which they fire. */
  readonly afterCompaction: readonly ('compact-after' | 'session-start')[]
  /** Of several denials of a call, the one whose reason the model gets. */
  readonly reportedDenial: 'first' | 'last'
  maxStopBlocks(env: Env): number
  timeoutMs(hook: Hook): number
  readHandler(declared: JsonObject, event: string): HandlerReading
  /** Rejects if the text is no matcher. */
  compileMatcher(text: string, event: string): Promise<Matcher>
  /** Whether a hook's `condition` lets it run. */
  meetsCondition?(firing: Firing): Promise<boolean>
  /** The files that a hook wants watched, relative to the working folder. */
  watchedFiles?(hook: Hook): readonly string[]
  payload(event: string, occurrence: Occurrence, scene: Scene): JsonObject
  /** The part of the user's environment that hooks get. */
  inherit(env: Env): Env
  /** The variables that the home program sets for a hook. */
  variables(hook: Hook, scene: Scene): Env
  /** The handler with its placeholders filled in. */
  expand(hook: Hook, variables: Env): Handler
  /** Never throws. */
  decode(result: RunResult, firing: Firing): Outcome
  /** The outcome of a block with this reason. */
  refuse(reason: string, firing: Firing): Outcome
  /** A call written in this dialect's terms, if it has a tool of that name. Throws if the input makes no sense. */
  readCall(name: string, input: JsonObject, scene: Pick<Scene, 'cwd' | 'homeDir' | 'readFile'>): ToolCall | undefined
  /** The lines that open a transcript. */
  transcriptHead(scene: Scene): JsonObject[]
  /** `previous` is the line that these will follow. */
  transcriptLines(entry: TranscriptEntry, scene: Scene, previous: JsonObject | undefined): JsonObject[]
}
