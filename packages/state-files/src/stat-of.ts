import { type Stats, statSync } from 'node:fs'

/** Nothing for a path that is absent or out of reach. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
