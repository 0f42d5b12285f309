import { readFileSync, statSync } from 'node:fs'
import { LIMITS, megabytes, type ValuePath } from '@dsh-hookbridge/hook-protocol'
import { stampOf } from '@dsh-hookbridge/state-files'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { formatOf, positionAt } from './formats.ts'

/** Throws for what is no plain file, such as a pipe that would never end, and past the size limit. */
export function readText(file: string, maxBytes: number = LIMITS.configBytes): string {
  const stats = statSync(file)
  if (!stats.isFile()) throw new Error('it is not a regular file')
  if (stats.size > maxBytes) throw new Error(`it is larger than ${megabytes(maxBytes)}, the limit`)
  const bytes = readFileSync(file)
  return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes)
}

/** A listing asks for every hook of a file in turn. */
let lastRead: { stamp: string; text: string } | undefined

export async function lineOf(file: string, path: ValuePath): Promise<number | undefined> {
  try {
    const stamp = `${file}:${stampOf(file)}`
    if (lastRead?.stamp !== stamp) lastRead = { stamp, text: readText(file) }
    const { text } = lastRead
    const offset = await formatOf(file).offsetOf(text, path)
    return offset === undefined ? undefined : positionAt(text, offset).line
  } catch {
    return undefined
  }
}
