import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { digestOf, isObject, messageOf } from '@dsh-hookbridge/hook-protocol'
import { type FileStamps, readRecord, writeRecord } from '@dsh-hookbridge/state-files'
import type { StoredLayer } from './content.ts'

/** One trusted content. */
export interface Answer {
  readonly dialect: string
  /** What was trusted: `project`, or a pinned file, skill or hook. */
  readonly unit: string
  /** The project folder, relative to the checkout. */
  readonly root: string
  /** Who said yes: the user here, the user in the home program, or nobody (a pin). */
  readonly by: 'user' | 'home' | 'first-sight'
  readonly at: number
  readonly layers: readonly StoredLayer[]
  /** SHA-256 of each script, by its path relative to the checkout. */
  readonly files: Readonly<Record<string, string>>
}

const FORMAT = 1
const ANSWERS_PER_UNIT = 64
const WITHDRAWN = 'withdrawn.json'

const isSound = ({ dialect, unit, root, layers, files }: Partial<Answer>) =>
  [dialect, unit, root].every((text) => typeof text === 'string') &&
  isObject(files) &&
  Array.isArray(layers) &&
  layers.every(
    ({ origin, settings, hooks }: StoredLayer) =>
      typeof origin?.file === 'string' &&
      isObject(settings) &&
      Array.isArray(hooks) &&
      hooks.every((hook) => isObject(hook?.declared)),
  )

/**
 * The answers for one main checkout. Each is a file of its own, named by its content and never rewritten,
 * so processes that answer at the same time need no lock and lose nothing.
 */
export class Ledger {
  readonly folder: string
  /** Set if the store is damaged or newer than this release. It then trusts nothing and takes no answer. */
  readonly fault: string | undefined
  /** The user ran `untrust`, which outranks the home program's answers from then on. */
  readonly withdrawn: boolean = false
  readonly #owner: string
  /** Least recently used first. */
  readonly #answers = new Map<Answer, string>()

  constructor(stateDir: string, owner: string, stamps?: FileStamps) {
    this.#owner = owner
    this.folder = join(stateDir, 'trust', digestOf(owner).slice(0, 32))
    stamps?.note(this.folder)
    try {
      this.withdrawn = readRecord(join(this.folder, WITHDRAWN), FORMAT, () => true) !== undefined
      const names = existsSync(this.folder) ? readdirSync(this.folder) : []
      const files = names
        .filter((name) => name.endsWith('.json') && name !== WITHDRAWN)
        .map((name) => join(this.folder, name))
      const usedAt = new Map(files.map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0]))
      for (const [file] of [...usedAt].sort(([, a], [, b]) => a - b)) {
        const answer = readRecord(file, FORMAT, isSound)
        if (answer && !(this.withdrawn && answer.by === 'home')) this.#answers.set(answer, file)
      }
    } catch (error) {
      this.#answers.clear()
      this.fault = messageOf(error)
    }
  }

  /** Most recently used first. */
  answers(dialect: string, unit: string): Answer[] {
    return [...this.#answers.keys()].filter((answer) => answer.dialect === dialect && answer.unit === unit).reverse()
  }

  /** Makes this the answer that stays in force after the next change. */
  markUsed(answer: Answer): void {
    const file = this.#answers.get(answer)
    if (!file || this.answers(answer.dialect, answer.unit)[0] === answer) return
    try {
      utimesSync(file, new Date(), new Date())
    } catch {
      // An older trusted content then stays in force instead, which is safe.
    }
  }

  async add(answer: Answer): Promise<void> {
    this.#refuseIfFaulty()
    const file = join(this.folder, `${digestOf({ ...answer, at: 0 }).slice(0, 32)}.json`)
    await writeRecord(file, FORMAT, { for: this.#owner, ...answer })
    for (const [other, otherFile] of this.#answers) if (otherFile === file) this.#answers.delete(other)
    this.#answers.set(answer, file)
    this.#remove(this.answers(answer.dialect, answer.unit).slice(ANSWERS_PER_UNIT))
  }

  /** Pins stay: without them, whatever is there now would be pinned anew. */
  async withdraw(isPin: (unit: string) => boolean): Promise<void> {
    this.#refuseIfFaulty()
    await writeRecord(join(this.folder, WITHDRAWN), FORMAT, { for: this.#owner, at: Date.now() })
    this.#remove([...this.#answers.keys()].filter(({ unit }) => !isPin(unit)))
  }

  #remove(answers: readonly Answer[]): void {
    for (const answer of answers) {
      rmSync(this.#answers.get(answer) ?? '', { force: true })
      this.#answers.delete(answer)
    }
  }

  #refuseIfFaulty(): void {
    if (this.fault) throw new Error(`The trust store was left as it is: ${this.fault}.`)
  }
}
