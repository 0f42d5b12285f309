import { appendFile, readdir, readFile, rename, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { isObject, messageOf, type Occurrence, parseJson, type SessionFacts } from '@dsh-hookbridge/hook-protocol'
import { makePrivateFolder, PRIVATE_FILE } from '@dsh-hookbridge/state-files'

export type RunStatus =
  | 'ok'
  | 'allowed'
  | 'asked'
  | 'blocked'
  | 'rewrote'
  | 'halted'
  | 'failed'
  | 'cancelled'
  | 'background'

/** One run of one hook. */
export interface RunRecord {
  /** Shared by the runs of one occurrence. */
  readonly firing: string
  readonly at: number
  readonly session: string
  readonly project: string
  readonly dialect: string
  readonly event: string
  /** What the matcher was tried on. */
  readonly subject?: string
  readonly hook: string
  readonly command: string
  readonly status: RunStatus
  readonly exitCode?: number
  readonly ms: number
  /** Nothing waited for it. */
  readonly late?: boolean
  readonly detail?: string
  /** Only with `recordPayloads`. */
  readonly replay?: { readonly occurrence: Occurrence; readonly facts: SessionFacts }
}

const FORMAT = 1
const CURRENT = 'current.jsonl'
const FILE_BYTES = 4 * 1024 * 1024
const OLD_FILES = 3
const WRITE_DELAY_MS = 200

const folderOf = (stateDir: string) => join(stateDir, 'history')

/** Oldest first: full files are named by the time at which they were set aside, which sorts before `current`. */
async function filesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => [])
  return names
    .filter((name) => name.endsWith('.jsonl'))
    .sort()
    .map((name) => join(folder, name))
}

/** Appends runs to a bounded log that several processes share. Nothing is written while a call waits. */
export class History {
  /** Why the last write failed. */
  fault: string | undefined
  readonly #folder: string
  #waiting: (() => RunRecord)[] = []
  #timer: NodeJS.Timeout | undefined
  #writing = Promise.resolve()

  constructor(stateDir: string) {
    this.#folder = folderOf(stateDir)
  }

  /** `record` is called later, off the path of the call. */
  add(record: () => RunRecord): void {
    this.#waiting.push(record)
    this.#timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS).unref()
  }

  flush(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const records = this.#waiting.splice(0)
    if (records.length > 0) this.#writing = this.#writing.then(() => this.#write(records))
    return this.#writing
  }

  async #write(records: readonly (() => RunRecord)[]): Promise<void> {
    try {
      const file = join(makePrivateFolder(this.#folder), CURRENT)
      // The leading line break ends a line that a killed process left half written.
      const lines = records.map((record) => JSON.stringify({ version: FORMAT, ...record() }))
      await appendFile(file, `\n${lines.join('\n')}\n`, PRIVATE_FILE)
      if ((await stat(file)).size < FILE_BYTES) return
      await rename(file, join(this.#folder, `${Date.now()}-${process.pid}.jsonl`))
      const full = (await filesIn(this.#folder)).filter((path) => path !== file)
      for (const path of full.slice(0, -OLD_FILES)) await rm(path, { force: true })
    } catch (error) {
      // ENOENT: another process has just set the file aside.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.fault = messageOf(error)
    }
  }
}

/** The file that new runs are appended to. */
export const currentHistoryFile = (stateDir: string): string => join(folderOf(stateDir), CURRENT)

/** Runs from all sessions, newest first, parsed only as far as they are consumed. Torn lines and newer formats are passed over. */
export async function* readHistory(stateDir: string): AsyncGenerator<RunRecord> {
  for (const file of (await filesIn(folderOf(stateDir))).reverse()) {
    for (const line of (await readFile(file, 'utf8').catch(() => '')).split('\n').reverse()) {
      const record = line && parseJson(line).value
      if (isObject(record) && record.version === FORMAT) yield record as unknown as RunRecord
    }
  }
}
