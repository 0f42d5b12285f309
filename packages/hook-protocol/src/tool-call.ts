import type { JsonObject } from './json.ts'

/**
 * What a tool does, whatever a host or a dialect calls it. The comments name each kind's `args`, then the `facts` of
 * its result. A model may leave out or mistype any argument, so readers check what they use.
 */
export type ToolKind =
  /** command, description, timeoutMs, background, workdir, leavesSandbox, justification → stdout, stderr, exitCode, timedOut, jobId */
  | 'shell'
  /** As `shell`. */
  | 'powershell'
  /** path (absolute), offset, limit → content, startLine, totalLines, image */
  | 'read'
  /** path (absolute), content → before (null for a new file), after */
  | 'write'
  /** path (absolute), oldText, newText, replaceAll, insertAfterLine → before, after */
  | 'edit'
  /** pattern, path → paths */
  | 'glob'
  /** pattern, path, glob → matches: { path, lineNumber, line }[] */
  | 'grep'
  /** url → status, body */
  | 'fetch'
  /** query (several are a line each) → sources: { url, title }[], summary */
  | 'search'
  /** description, prompt, background → agentId, answer (absent while it runs) */
  | 'agent'
  /** todos → before, after */
  | 'todo'
  /** name → folder */
  | 'skill'
  /** questions → answers */
  | 'question'
  /** plan */
  | 'plan'
  /** id */
  | 'stop-job'
  /** The tool's own arguments → content, structuredContent */
  | 'mcp'
  /** The tool's own arguments → value */
  | 'other'

export interface ToolCall {
  readonly id: string
  readonly kind: ToolKind
  /** The host's name for the tool. */
  readonly nativeName: string
  readonly args: JsonObject
  /** The host's own arguments, for a dialect that has no word for this kind. To change them, make the kind `other`. */
  readonly nativeArgs?: JsonObject
}

export interface ToolResult {
  /** What the model gets. */
  readonly text: string
  /** The tool itself failed. A shell command that exits non-zero is not such a failure: see `facts.exitCode`. */
  readonly isError: boolean
  readonly interrupted?: boolean
  readonly facts: JsonObject
}

/** Field names on one side of a translation, with their names on the other. */
export type FieldNames = Readonly<Record<string, string>>

/** The fields that `names` lists, under their other names. */
export function renameFields(fields: JsonObject, names: FieldNames): JsonObject {
  const renamed: JsonObject = {}
  for (const [from, to] of Object.entries(names)) if (fields[from] !== undefined) renamed[to] = fields[from]
  return renamed
}

/** The way back: `original`, with every field that `names` lists taken from `renamed` instead. */
export function restoreFields(original: JsonObject, renamed: JsonObject, names: FieldNames): JsonObject {
  const restored = { ...original }
  for (const [from, to] of Object.entries(names)) {
    if (renamed[to] === undefined) delete restored[from]
    else restored[from] = renamed[to]
  }
  return restored
}
