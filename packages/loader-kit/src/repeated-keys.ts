import type { ValuePath } from '@dsh-hookbridge/hook-protocol'
import { readText } from './read-text.ts'

export interface RepeatedKey {
  readonly path: ValuePath
  /** The line of the value that is lost, and of the one that takes its place. */
  readonly line: number
  readonly laterLine: number
}

/** Keys that an object in a JSON file has twice. JSON keeps the last in silence, where TOML and YAML refuse the file. */
export async function repeatedKeys(file: string): Promise<RepeatedKey[]> {
  if (!file.endsWith('.json')) return []
  const { visit } = await import('jsonc-parser')
  const repeated: RepeatedKey[] = []
  const open: Map<string, number>[] = []
  try {
    visit(readText(file), {
      onObjectBegin: () => void open.push(new Map()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, fromZero, _column, pathAbove) {
        const line = open.at(-1)?.get(key)
        if (line) repeated.push({ path: [...pathAbove(), key], line, laterLine: fromZero + 1 })
        open.at(-1)?.set(key, fromZero + 1)
      },
    })
  } catch {
    // The reader reports a file that cannot be read.
  }
  return repeated
}
