import type { Hunk } from './patch-format.ts'

export const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n$/, '').split('\n'))

const marked = (mark: string, lines: readonly string[]) => lines.map((line) => mark + line)

/** One side of a hunk: what it expects (`-`) or what it leaves (`+`). */
export function sideOf(mark: '-' | '+', { lines }: Hunk): string[] {
  return lines.filter((line) => line[0] === ' ' || line[0] === mark).map((line) => line.slice(1))
}

export function plainHunk(oldText: string, newText: string): Hunk {
  return { lines: [...marked('-', linesOf(oldText)), ...marked('+', linesOf(newText))] }
}

/** A replacement in `file`, widened to the whole lines that a patch works in. */
export function replacementHunks(file: string, oldText: string, newText: string, all: boolean): Hunk[] {
  const pieces = file.split(oldText)
  const hunks: Hunk[] = []
  let [before, after] = ['', '']
  const close = () => {
    hunks.push(plainHunk(before, after))
    before = after = ''
  }
  for (const [index, piece] of (all ? pieces : [pieces[0] ?? '', pieces.slice(1).join(oldText)]).entries()) {
    const isLast = index === (all ? pieces.length - 1 : 1)
    let rest = piece
    if (index > 0) {
      before += oldText
      after += newText
      const endsLine = before.endsWith('\n') && (after === '' || after.endsWith('\n'))
      const lineEnd = endsLine ? 0 : piece.indexOf('\n') + 1 || undefined
      before += piece.slice(0, lineEnd)
      after += piece.slice(0, lineEnd)
      rest = lineEnd === undefined ? '' : piece.slice(lineEnd)
      if (lineEnd !== undefined || isLast) close()
    }
    const lineStart = rest.slice(rest.lastIndexOf('\n') + 1)
    before += lineStart
    after += lineStart
  }
  return hunks
}

/** An insertion, with as many of the lines above it as it takes to say where. */
export function insertionHunk(file: string, afterLine: number, text: string): Hunk {
  const lines = linesOf(file)
  const added = marked('+', text.split('\n'))
  if (afterLine <= 0) return { lines: [...added, ...marked(' ', lines.slice(0, 1))] }
  const end = Math.min(afterLine, lines.length)
  let span = 1
  while (span < end && find(lines, lines.slice(end - span, end), 0) < end - span) span *= 2
  return { lines: [...marked(' ', lines.slice(Math.max(0, end - span), end)), ...added] }
}

function find(lines: readonly string[], wanted: readonly string[], from: number): number {
  return lines.findIndex((_, start) => start >= from && wanted.every((line, offset) => lines[start + offset] === line))
}

/** `file` after the hunks, or nothing if one of them does not fit. */
export function applyHunks(file: string, hunks: readonly Hunk[]): string | undefined {
  const lines = linesOf(file)
  const parts: string[][] = []
  let done = 0
  for (const hunk of hunks) {
    const expected = sideOf('-', hunk)
    const anchor = hunk.anchor
      ? lines.findIndex((line, index) => index >= done && line.trim() === hunk.anchor)
      : done - 1
    if (hunk.anchor && anchor < 0) return undefined
    const from = hunk.atEnd ? Math.max(done, lines.length - expected.length) : anchor + 1
    const start = expected.length === 0 ? lines.length : find(lines, expected, from)
    if (start < 0) return undefined
    parts.push(lines.slice(done, start), sideOf('+', hunk))
    done = start + expected.length
  }
  const result = [...parts.flat(), ...lines.slice(done)]
  return result.join('\n') + (result.length > 0 && (file === '' || file.endsWith('\n')) ? '\n' : '')
}
