import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'
import type { Workspace } from '../../workspace.ts'

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: Record<string, unknown>
}

export interface SessionLog {
  path: string
  header: { id: string; createdAt: number; cwd?: string; parentSession?: string }
  /** As stored: DSH may pack a run of streamed chunks into one line. */
  events: SessionEvent[]
}

/** What Node returns with `info: true`, which its types leave out. */
interface Frame {
  buffer: Buffer
  engine: { bytesWritten: number }
}

/** DSH appends a frame for each flush, and Node decodes only one at a time. */
function decompressFrames(compressed: Buffer): string {
  const parts: Buffer[] = []
  for (let offset = 0; offset < compressed.length;) {
    const frame = zstdDecompressSync(compressed.subarray(offset), { info: true }) as unknown as Frame
    parts.push(frame.buffer)
    offset += frame.engine.bytesWritten
  }
  return Buffer.concat(parts).toString()
}

function readLog(path: string): SessionLog {
  const lines = decompressFrames(readFileSync(path)).trimEnd().split('\n')
  const [header, ...events] = lines.map((line): unknown => JSON.parse(line))
  return { path, header, events } as SessionLog
}

/** Every session that DSH has stored in the workspace, subagents' too, oldest first. */
export function readSessionLogs({ dshHome }: Workspace): SessionLog[] {
  return globSync('sessions/*/*/session.jsonl.zstd', { cwd: dshHome })
    .map((path) => readLog(join(dshHome, path)))
    .toSorted((a, b) => a.header.createdAt - b.header.createdAt)
}
