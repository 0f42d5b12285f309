import { rmSync } from 'node:fs'
import type { Context } from '@dsh-hookbridge/hook-protocol'
import { readRecord, writeRecord } from '@dsh-hookbridge/state-files'
import { isOwn } from './compat.ts'
import type { Message, Session } from './dsh.ts'
import { hookMessage, textOf } from './messages.ts'

interface Stored {
  readonly contexts: readonly Context[]
  readonly owesCompactionStart: boolean
}

const FORMAT = 1

/**
 * Context on its way to one agent's next request. DSH's inbox cannot hold it: a rejected step and an exit both empty that.
 * What is still here when the agent rests is kept in a file, which a resumed session picks up.
 */
export class PendingContext {
  /** A compaction's start hooks had not answered when the process ended, so they run after the resume. */
  owesCompactionStart = false
  /** Some of it is worth one more step to a turn that is ending. */
  extendsTurn = false
  readonly #session: Session
  readonly #file: string
  #contexts: Context[] = []
  #isStored = false

  constructor(session: Session, file: string) {
    this.#session = session
    this.#file = file
  }

  /** Throws if the file is damaged. */
  load(): void {
    const stored = readRecord<Stored>(this.#file, FORMAT, ({ contexts }) => Array.isArray(contexts))
    if (!stored) return
    this.#isStored = true
    this.#contexts = [...stored.contexts]
    this.owesCompactionStart = stored.owesCompactionStart
  }

  add(contexts: readonly Context[]): void {
    this.#contexts.push(...contexts)
  }

  /** Call it only for a step that is sure to be taken. */
  take(): Message[] {
    this.extendsTurn = false
    if (this.#contexts.length === 0) return []
    const contexts = this.#contexts.splice(0)
    const mayRepeat = contexts.some(({ unlessPresent }) => unlessPresent)
    const said = mayRepeat
      ? this.#session
          .deriveMessages()
          .filter(isOwn)
          .map(({ content }) => textOf(content))
      : []
    const messages: Message[] = []
    for (const { text, unlessPresent } of contexts) {
      if (unlessPresent && said.some((earlier) => earlier.includes(unlessPresent))) continue
      messages.push(hookMessage(this.#session, text))
    }
    if (this.#isStored && !this.owesCompactionStart) this.#forget()
    return messages
  }

  async store(): Promise<void> {
    if (this.#contexts.length === 0 && !this.owesCompactionStart) return this.#isStored ? this.#forget() : undefined
    await writeRecord(this.#file, FORMAT, { contexts: this.#contexts, owesCompactionStart: this.owesCompactionStart })
    this.#isStored = true
  }

  #forget(): void {
    this.#isStored = false
    rmSync(this.#file, { force: true })
  }
}
