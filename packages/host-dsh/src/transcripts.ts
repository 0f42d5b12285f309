import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { dirname } from 'node:path'
import {
  asObject,
  asText,
  type Dialect,
  type JsonObject,
  parseJson,
  type Scene,
  type TokenUsage,
  type ToolCall,
  type ToolResult,
  type TranscriptEntry,
} from '@dsh-hookbridge/hook-protocol'
import { makePrivateFolder, PRIVATE_FILE } from '@dsh-hookbridge/state-files'
import { eventsOf, toolResultIn } from './compat.ts'
import type { Message, Session, SessionEvent } from './dsh.ts'
import { isTyped, textOf } from './messages.ts'
import { type Folders, toToolCall } from './tools/calls.ts'

type Ran = { readonly call: ToolCall; readonly result: ToolResult }

/** The calls of this process, by id, as they really ran. */
export type RanLookup = (callId: string) => Ran | undefined

interface File {
  readonly path: string
  waiting: (() => TranscriptEntry | undefined)[]
  previous: JsonObject | undefined
}

const MESSAGE_EVENTS = new Set(['user/message', 'assistant/message', 'tool/result'])
/** Lines are joined up to about this many characters for one write. */
const WRITE_CHARS = 4 * 1024 * 1024

function entryOf(
  { type, time, data, surfaceOp }: SessionEvent,
  folders: Folders,
  ran?: Ran,
): TranscriptEntry | undefined {
  const message = (type === 'user/message' ? data : data.message) as unknown as Message
  const { id, content, source } = message
  if (type === 'user/message') return { id, time, role: 'user', text: textOf(content), typed: isTyped(message) }
  if (type === 'tool/result') {
    // A pruned result is logged again in place of the first, which the transcript already has.
    const result = typeof surfaceOp === 'object' ? undefined : toolResultIn(message)
    return (
      result && {
        id,
        time,
        role: 'tool',
        callId: result.callId,
        text: textOf(result.content),
        isError: result.isError,
        ran,
      }
    )
  }
  const calls = content
    .filter((block) => block.type === 'tool-call')
    .map((block) => toToolCall(block.id ?? '', block.name ?? '', parseJson(block.arguments ?? '').value, folders))
  const usage = data.usage as TokenUsage | undefined
  return {
    id,
    time,
    role: 'assistant',
    text: textOf(content),
    reasoning: textOf(content, 'reasoning'),
    calls,
    model: asText(source.model),
    usage,
  }
}

/** One agent's transcripts, a file for each dialect. A file is opened only where there are hooks, and only ever appended to. */
export class Transcripts {
  readonly #session: Session
  readonly #files = new Map<string, File>()

  constructor(session: Session) {
    this.#session = session
  }

  /** Only notes the event: translating and writing wait until the model is thinking, or a hook is about to start. */
  note(event: SessionEvent, owner: { readonly folders: Folders }, ran?: Ran): void {
    if (!MESSAGE_EVENTS.has(event.type)) return
    for (const file of this.#files.values()) file.waiting.push(() => entryOf(event, owner.folders, ran))
  }

  /** `lately` gives the calls that ran before the file was opened. */
  bringUpToDate(dialect: Dialect, scene: Scene, lately: RanLookup): void {
    const path = scene.subagentTranscriptPath ?? scene.transcriptPath
    const known = this.#files.get(dialect.name)
    // If a write fails, the file is read again next time, so nothing is skipped or written twice.
    this.#files.delete(dialect.name)
    const file = known && existsSync(path) ? known : this.#open(path, dialect, scene, lately)
    let text = ''
    for (const entry of file.waiting.splice(0).map((make) => make())) {
      for (const line of entry ? dialect.transcriptLines(entry, scene, file.previous) : []) {
        text += `${JSON.stringify({ ...line, entryId: entry?.id })}\n`
        file.previous = line
      }
      if (text.length < WRITE_CHARS) continue
      appendFileSync(path, text, PRIVATE_FILE)
      text = ''
    }
    if (text) appendFileSync(path, text, PRIVATE_FILE)
    this.#files.set(dialect.name, file)
  }

  /** Whatever the session holds and the file lacks is due, be it from before a resume or from while no hook ran. */
  #open(path: string, dialect: Dialect, scene: Scene, lately: RanLookup): File {
    makePrivateFolder(dirname(path))
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0)
    const written = new Set<string>()
    let last = ''
    for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
      const id = /"entryId":"([^"]+)"\}$/.exec(bytes.toString('latin1', Math.max(start, end - 200), end))?.[1]
      if (id) written.add(id)
      if (bytes.indexOf(10, end + 1) < 0) last = bytes.toString('utf8', start, end)
    }
    const head = bytes.length === 0 ? dialect.transcriptHead(scene) : []
    const isTorn = bytes.length > 0 && bytes.at(-1) !== 10
    appendFileSync(path, isTorn ? '\n' : head.map((line) => `${JSON.stringify(line)}\n`).join(''), PRIVATE_FILE)

    const messageIn = ({ data }: SessionEvent) => asObject(data.message ?? data) as unknown as Message
    const due = eventsOf(this.#session).filter(
      (event) => MESSAGE_EVENTS.has(event.type) && !written.has(messageIn(event).id),
    )
    const waiting = due.map(
      (event) => () => entryOf(event, scene, lately(toolResultIn(messageIn(event))?.callId ?? '')),
    )
    return { path, waiting, previous: head.at(-1) ?? (last ? asObject(parseJson(last).value) : undefined) }
  }
}
