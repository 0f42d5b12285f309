import type { RunResult } from './executor.ts'
import type { Hook } from './hook.ts'
import type { JsonObject } from './json.ts'
import type { ToolCall, ToolResult } from './tool-call.ts'

/** `deny` is every kind of block: of a call, a prompt, a stop, a compaction. */
export type Decision = 'allow' | 'ask' | 'deny'

export interface Context {
  /** Worded for the model. */
  readonly text: string
  /** Leave it out if hook context already in the conversation holds this text. */
  readonly unlessPresent?: string
}

/** What one run asks for, in no dialect's words. */
export interface Outcome {
  readonly decision?: Decision
  /** For the user. */
  readonly reason?: string
  /** The reason, worded for the model. */
  readonly feedback?: string
  /** After a call: the feedback takes the place of the result instead of joining it. */
  readonly hidesResult?: boolean
  /** End the turn, for this reason. */
  readonly halt?: string
  readonly call?: ToolCall
  readonly result?: ToolResult
  readonly context?: readonly Context[]
  /** From a background run: start a turn if none is running. */
  readonly wakes?: boolean
  /** From a background run: a turn that is about to end takes one more step to read the context. */
  readonly extendsTurn?: boolean
  readonly userMessage?: string
  /** Completes the sentence "The hook …": why the run, or a part of its output, did not count. */
  readonly problem?: string
  /** It gave an answer that counts, whatever `problem` says. */
  readonly answered?: boolean
  readonly watchPaths?: readonly string[]
  readonly sessionTitle?: string
  /** A turn to take before the user's first prompt. */
  readonly firstPrompt?: string
}

export interface HookRun {
  readonly hook: Hook
  readonly payload: JsonObject
  readonly result: RunResult
  readonly outcome: Outcome
  readonly durationMs: number
}

/** The outcomes of the hooks of one occurrence, merged. */
export interface Verdict extends Omit<Outcome, 'userMessage' | 'problem' | 'answered'> {
  readonly context: readonly Context[]
  readonly runs: readonly HookRun[]
}
