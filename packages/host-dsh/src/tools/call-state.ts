import type { Scene, ToolCall, ToolResult, Verdict } from '@dsh-hookbridge/hook-protocol'
import { readPlainFile } from '@dsh-hookbridge/runtime'

/** What is known of one call on its way through DSH's pipeline. */
export interface CallState {
  call: ToolCall
  /** The arguments that `call` was made from, to notice if anyone else changes them. */
  arguments: unknown
  /** Reads each file once, so that a call looks the same to hooks before it and after it. */
  readonly readFile: Scene['readFile']
  rewritten?: boolean
  /** PermissionRequest hooks have had their say, or are not to have one. */
  permissionSettled?: boolean
  /** A hook or the user has already let this call out of the sandbox. */
  mayLeaveSandbox?: boolean
  dispatched?: boolean
  /** It was refused approval from inside the tool's body, so it did not run. */
  refused?: boolean
  /** Why it was refused, where no person chose that. */
  refusedUnasked?: string
  /** What the model is told in place of DSH's own words for a refusal. */
  denial?: string
  after?: Promise<Verdict>
  result?: ToolResult
}

export function newCallState(call: ToolCall, rawArguments: unknown): CallState {
  let files: Map<string, string | undefined> | undefined
  function readFile(path: string): string | undefined {
    const before = state.result?.facts.before
    files ??= new Map()
    if (!files.has(path))
      files.set(path, state.dispatched ? (typeof before === 'string' ? before : undefined) : readPlainFile(path))
    return files.get(path)
  }
  const state: CallState = { call, arguments: rawArguments, readFile }
  return state
}
