import { mkdirSync } from 'node:fs'
import { readdir, rm, rmdir, stat } from 'node:fs/promises'
import { join } from 'node:path'

export const PRIVATE_FILE = { mode: 0o600 } as const

export function makePrivateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  return path
}

/** Removes files below `folder` that are older than `maxAgeMs`, then the oldest until the rest fit in `maxBytes`. */
export async function removeOldFiles(folder: string, { maxAgeMs, maxBytes }: { maxAgeMs: number; maxBytes: number }) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => [])
  const found = []
  for (const entry of entries) {
    const path = join(entry.parentPath, entry.name)
    const stats = await stat(path).catch(() => undefined)
    if (stats) found.push({ path, stats })
  }
  let bytes = 0
  for (const { path, stats } of found.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    const isOld = Date.now() - stats.mtimeMs > maxAgeMs
    if (stats.isDirectory()) {
      if (isOld) await rmdir(path).catch(() => {})
    } else if (isOld || (bytes += stats.size) > maxBytes) await rm(path, { force: true })
  }
}
