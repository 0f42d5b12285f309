import { readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { makePrivateFolder, PRIVATE_FILE } from './folders.ts'

/**
 * A stored record, or nothing if there is no such file. A file that is damaged, or of a newer format, throws an error
 * that names it: the caller must then leave it as it is.
 */
export function readRecord<T>(path: string, version: number, isSound: (record: Partial<T>) => boolean): T | undefined {
  let record: (Partial<T> & { version?: unknown }) | null
  try {
    record = JSON.parse(readFileSync(path, 'utf8'))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
    throw new Error(`${path} ${code ? `cannot be read (${code})` : 'is damaged'}`, { cause: error })
  }
  if (typeof record?.version === 'number' && record.version > version) {
    throw new Error(`${path} was written by a newer Hookbridge (format ${record.version})`)
  }
  if (record?.version !== version || !isSound(record)) throw new Error(`${path} is damaged`)
  return record as T
}

/** Readers in other processes see the old record or the new, never a part. */
export async function writeRecord(path: string, version: number, record: object): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic')
  makePrivateFolder(dirname(path))
  writeFileAtomic.sync(path, `${JSON.stringify({ version, ...record }, null, 1)}\n`, PRIVATE_FILE)
}
