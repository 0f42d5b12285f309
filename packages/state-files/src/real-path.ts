import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'

/** The path with its links followed, or as it is if it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return resolve(path)
  }
}
