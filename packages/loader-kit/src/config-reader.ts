import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import {
  describeValue,
  type Diagnostic,
  type Dialect,
  isObject,
  type JsonObject,
  type Layer,
  LIMITS,
  lookUp,
  messageOf,
  nestsDeeperThan,
  type Origin,
  type Reading,
  readHooks,
  type ValuePath,
} from '@dsh-hookbridge/hook-protocol'
import { FileStamps, realPath } from '@dsh-hookbridge/state-files'
import { formatOf, type SyntaxFault } from './formats.ts'
import { readText } from './read-text.ts'

/** The keys that a file of bare events may have beside them. */
const NOTE_KEYS = new Set(['$schema', 'description'])

/** One pass over a program's config files. It collects what is wrong with them, and never throws. */
export class ConfigReader {
  readonly #dialect: Dialect
  readonly #stamps = new FileStamps()
  readonly #diagnostics: Diagnostic[] = []
  readonly #unreadable: string[] = []

  constructor(dialect: Dialect) {
    this.#dialect = dialect
  }

  report(file: string, message: string, details: Partial<Diagnostic> = {}): void {
    this.#diagnostics.push({ severity: 'error', file, message, ...details })
  }

  exists(path: string): boolean {
    return this.#stamps.note(path)
  }

  /** The paths in a folder, sorted. */
  list(folder: string): string[] {
    try {
      return this.exists(folder)
        ? readdirSync(folder)
            .sort()
            .map((name) => join(folder, name))
        : []
    } catch {
      return []
    }
  }

  /** A JSON, TOML or frontmatter file's content. A missing file is a fault only if `namedBy` says what named it. */
  async read(file: string, namedBy?: string): Promise<JsonObject | undefined> {
    if (!this.exists(file)) {
      if (namedBy) this.report(file, `it is named by ${namedBy} but does not exist`)
      return undefined
    }
    try {
      return await this.#parse(file, readText(file))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined
      const cause =
        error instanceof RangeError ? `it nests deeper than ${LIMITS.nesting} levels, the limit` : messageOf(error)
      return this.#refuse(file, { message: `it cannot be read: ${cause}` })
    }
  }

  async #parse(file: string, text: string): Promise<JsonObject | undefined> {
    if (text.trim() === '') {
      // An editor empties a file for a moment as it saves.
      this.#unreadable.push(file)
      return undefined
    }
    const parsed = await formatOf(file).parse(text)
    if ('fault' in parsed) return this.#refuse(file, parsed.fault)
    if (nestsDeeperThan(LIMITS.nesting, parsed.value)) throw new RangeError()
    if (!isObject(parsed.value))
      return this.#refuse(file, { message: `it must hold an object, got ${describeValue(parsed.value)}` })
    if (text.includes('\uFFFD')) this.report(file, 'it has bytes that are not UTF-8; save it as UTF-8')
    return parsed.value
  }

  #refuse(file: string, { message, ...position }: SyntaxFault): undefined {
    this.#unreadable.push(file)
    this.report(file, message, position)
    return undefined
  }

  /** The layer of the events found at `at` in `origin`'s file. */
  layer(origin: Origin, events: unknown, at: ValuePath, settings: JsonObject = {}): Layer {
    const { hooks, diagnostics } = readHooks(this.#dialect, events, origin, at)
    this.#diagnostics.push(...diagnostics)
    return { origin, hooks, settings }
  }

  /** The layer of a file that keeps its events under `hooks`. */
  wrappedLayer(origin: Origin, content: JsonObject, settings?: JsonObject, at: ValuePath = []): Layer {
    for (const key of Object.keys(content).filter((name) => lookUp(this.#dialect.events, name))) {
      this.report(origin.file, `${key} has to be inside "hooks"`, { path: [...at, key] })
    }
    return this.layer(origin, content.hooks, [...at, 'hooks'], settings)
  }

  /** The layer of content that has its events under `hooks`, or at its top. */
  looseLayer(origin: Origin, content: JsonObject, settings?: JsonObject, at: ValuePath = []): Layer {
    const isBare = !('hooks' in content) && Object.values(content).some(Array.isArray)
    if (!isBare) return this.wrappedLayer(origin, content, settings, at)
    return this.layer(
      origin,
      Object.fromEntries(Object.entries(content).filter(([key]) => !NOTE_KEYS.has(key))),
      at,
      settings,
    )
  }

  reading(layers: readonly Layer[], userDir: string, trustedAtHome: Reading['trustedAtHome']): Reading {
    const stamps = this.#stamps
    // A `configPath` often names a file that is found anyway. It counts once, as the configured one.
    const named = layers.find(({ origin }) => origin.label === 'configPath')?.origin.file
    const isRepeat = ({ origin }: Layer) =>
      !!named && (origin.scope === 'user' || origin.scope === 'project') && realPath(origin.file) === realPath(named)
    return {
      layers: layers.filter((layer) => !isRepeat(layer)),
      diagnostics: this.#diagnostics,
      unreadable: this.#unreadable,
      userDir,
      trustedAtHome,
      changedFiles: () => stamps.changed(),
    }
  }
}
