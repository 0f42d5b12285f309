import { absolutePath, asText, type Scene, type ToolCall } from '@dsh-hookbridge/hook-protocol'
import { applyHunks, insertionHunk, linesOf, plainHunk, replacementHunks, sideOf } from './hunks.ts'
import { type FileChange, formatPatch, type Hunk, parsePatch, pathInPatch } from './patch-format.ts'

export type Files = Pick<Scene, 'cwd' | 'homeDir' | 'readFile'>

/** A write or an edit as the patch that Codex would have been given. */
export function patchOf({ kind, args }: ToolCall, files: Files): string {
  const path = asText(args.path)
  if (kind === 'write') return formatPatch({ action: 'add', path, lines: linesOf(asText(args.content)) })
  return formatPatch({ action: 'update', path, hunks: hunksOf(args, files.readFile(path)) })
}

function hunksOf({ insertAfterLine, replaceAll, ...args }: ToolCall['args'], file: string | undefined): Hunk[] {
  const [oldText, newText] = [asText(args.oldText), asText(args.newText)]
  if (file !== undefined && typeof insertAfterLine === 'number') return [insertionHunk(file, insertAfterLine, newText)]
  if (oldText && file?.includes(oldText)) return replacementHunks(file, oldText, newText, replaceAll === true)
  return [plainHunk(oldText, newText)]
}

function onlyChange(patch: string): Exclude<FileChange, { action: 'delete' }> {
  const { changes, problem } = parsePatch(patch)
  if (!changes) throw new Error(`the patch cannot be read: ${problem}`)
  const [change] = changes
  if (!change || changes.length > 1)
    throw new Error(`the patch changes ${changes.length} files, and a call changes one`)
  if (change.action === 'delete' || (change.action === 'update' && change.movesTo)) {
    throw new Error('the patch deletes or moves a file, which a write or an edit cannot')
  }
  return change
}

/** `call`, changed to do what `patch` does. Throws if no call of its kind can. */
export function withPatch(call: ToolCall, patch: string, files: Files): ToolCall {
  const change = onlyChange(patch)
  const samePath = change.path === pathInPatch(asText(call.args.path))
  const path = samePath ? asText(call.args.path) : absolutePath(change.path, files)
  const file = files.readFile(path)
  const unended = typeof call.args.content === 'string' && /[^\n]$/.test(call.args.content)
  const after =
    change.action === 'add'
      ? change.lines.join('\n') + (unended || change.lines.length === 0 ? '' : '\n')
      : file === undefined
        ? undefined
        : applyHunks(file, change.hunks)
  if (after === undefined) throw new Error(`the patch does not apply to ${path}`)
  if (call.kind === 'write') return { ...call, args: { ...call.args, path, content: after } }

  if (!file) throw new Error(`an edit cannot fill ${path}, which is empty or missing`)
  const { insertAfterLine: _line, replaceAll: _all, ...kept } = call.args
  return { ...call, args: { ...kept, path, ...narrowestEdit(file, after, change) } }
}

/** A lone hunk's own text where that pins the place; otherwise the whole file, which always does. */
function narrowestEdit(file: string, after: string, change: FileChange) {
  const [hunk] = change.action === 'update' ? change.hunks : []
  const [oldText = '', newText = ''] = hunk ? [sideOf('-', hunk).join('\n'), sideOf('+', hunk).join('\n')] : []
  const pieces = oldText ? file.split(oldText) : []
  return pieces.length === 2 && pieces.join(newText) === after
    ? { oldText, newText }
    : { oldText: file, newText: after }
}

/** The call that a patch stands for, whether or not it would apply. */
export function callOfPatch(patch: string, files: Files): ToolCall {
  const change = onlyChange(patch)
  const path = absolutePath(change.path, files)
  const base = { id: 'call', nativeName: 'apply_patch' }
  if (change.action === 'add') {
    return { ...base, kind: 'write', args: { path, content: change.lines.map((line) => `${line}\n`).join('') } }
  }
  const side = (mark: '-' | '+') => change.hunks.flatMap((hunk) => sideOf(mark, hunk)).join('\n')
  return { ...base, kind: 'edit', args: { path, oldText: side('-'), newText: side('+') } }
}
