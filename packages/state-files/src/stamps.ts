import { statSync } from 'node:fs'

/** Changes whenever the file does. The change time is in it because no program can set that back. */
export function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : 'absent'
  } catch {
    return 'unreachable'
  }
}

/** Remembers how paths stood, to tell later which have changed. */
export class FileStamps {
  readonly #stamps = new Map<string, string>()

  /** Call it before reading, so that a write in between shows as a change. Gives whether the path exists. */
  note(path: string): boolean {
    const stamp = stampOf(path)
    this.#stamps.set(path, stamp)
    return stamp !== 'absent'
  }

  changed(): string[] {
    return [...this.#stamps].filter(([path, stamp]) => stampOf(path) !== stamp).map(([path]) => path)
  }
}
