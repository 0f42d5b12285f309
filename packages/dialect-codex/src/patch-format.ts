export interface Hunk {
  /** The text after `@@`: a line that the change comes after. */
  readonly anchor?: string
  /** Each with its mark: a space, `-` or `+`. */
  readonly lines: string[]
  atEnd?: boolean
}

export type FileChange =
  | { readonly action: 'add'; readonly path: string; readonly lines: string[] }
  | { readonly action: 'update'; readonly path: string; readonly hunks: Hunk[]; movesTo?: string }
  | { readonly action: 'delete'; readonly path: string }

export type PatchReading = { changes: FileChange[]; problem?: never } | { changes?: never; problem: string }

const BEGIN = '*** Begin Patch'
const END = '*** End Patch'
const END_OF_FILE = '*** End of File'

/** A line break in a file's name would start a new line of the patch, so it is spelled out. */
export const pathInPatch = (path: string): string => path.replaceAll('\n', '\\n').replaceAll('\r', '\\r')

export function formatPatch(change: Exclude<FileChange, { action: 'delete' }>): string {
  const path = pathInPatch(change.path)
  const body =
    change.action === 'add'
      ? [`*** Add File: ${path}`, ...change.lines.map((line) => `+${line}`)]
      : [`*** Update File: ${path}`, ...change.hunks.flatMap(({ lines }) => ['@@', ...lines])]
  return `${BEGIN}\n${body.join('\n')}\n${END}\n`
}

/** Never throws. */
export function parsePatch(text: string): PatchReading {
  const lines = text.trim().split('\n')
  if (lines.shift()?.trim() !== BEGIN) return { problem: `it does not start with "${BEGIN}"` }
  if (lines.pop()?.trim() !== END) return { problem: `it does not end with "${END}"` }
  const changes: FileChange[] = []
  for (const [index, line] of lines.entries()) {
    const [, action, rest = ''] = /^\*\*\* (Add|Update|Delete) File: (.+)$/s.exec(line) ?? []
    const path = rest.replace(/\r$/, '')
    if (action === 'Add') changes.push({ action: 'add', path, lines: [] })
    else if (action === 'Update') changes.push({ action: 'update', path, hunks: [] })
    else if (action) changes.push({ action: 'delete', path })
    else if (!extend(changes.at(-1), line)) return { problem: `line ${index + 2} is no part of a file change` }
  }
  return { changes }
}

function extend(change: FileChange | undefined, line: string): boolean {
  if (change?.action === 'add' && line.startsWith('+')) return change.lines.push(line.slice(1)) > 0
  if (change?.action !== 'update') return false
  const { hunks } = change
  const last = hunks.at(-1)
  if (line.startsWith('*** Move to: ')) change.movesTo = line.slice('*** Move to: '.length)
  else if (line.startsWith('@@')) hunks.push({ anchor: line.slice(3).trim() || undefined, lines: [] })
  else if (line === END_OF_FILE && last) last.atEnd = true
  else if (!/^([ +-]|$)/.test(line)) return false
  else if (last) last.lines.push(line || ' ')
  else hunks.push({ lines: [line || ' '] })
  return true
}
