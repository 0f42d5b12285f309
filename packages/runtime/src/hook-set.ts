import {
  type Hook,
  type Layer,
  type Occurrence,
  type Place,
  type Reading,
  type SessionFacts,
  type SourceOptions,
} from '@dsh-hookbridge/hook-protocol'
import { realPath } from '@dsh-hookbridge/state-files'
import type { Bridge } from './bridge.ts'
import { type Lineup, lineUp, type Listed, listOf } from './lineup.ts'
import { gitBranchOf } from './scene.ts'

export interface HookSetOptions {
  /** All bridges in use, this one among them. */
  readonly peers: readonly Bridge[]
  readonly readOnly?: boolean
  onSlowMatcher(hook: Hook, problem: string): void
}

/** Asked about a changed file before the change counts. */
export type ChangeGate = (change: Occurrence<'config-change'>) => Promise<boolean>

/** One dialect's hooks for one session, kept up to date. */
export class HookSet {
  readonly bridge: Bridge
  readonly place: Place
  readonly gitBranch: string | undefined
  /** Hooks marked `once` that have run. */
  readonly retired = new Set<string>()
  /** When each hook last ran, as a count of runs. Standby favours the recent. */
  readonly lastRun = new Map<string, number>()
  #options: HookSetOptions
  readonly #skills = new Set<string>()
  /** The files of the skill hooks that count, as the loader spells them. */
  #invoked = new Set<string>()
  /** Files whose latest change a hook has refused. */
  readonly #refused = new Set<string>()
  #reading!: Reading
  #lineup!: Lineup

  private constructor(bridge: Bridge, cwd: string, options: HookSetOptions) {
    this.bridge = bridge
    this.place = bridge.source.locate(cwd, { ...bridge.config, env: bridge.env })
    this.gitBranch = gitBranchOf(this.place)
    this.#options = options
  }

  static async open(bridge: Bridge, cwd: string, options: HookSetOptions): Promise<HookSet> {
    const set = new HookSet(bridge, cwd, options)
    await set.#use(await set.#read())
    return set
  }

  get lineup(): Lineup {
    return this.#lineup
  }

  /** Plugin folders may change hands when a bridge comes or goes. */
  async usePeers(peers: readonly Bridge[]): Promise<void> {
    this.#options = { ...this.#options, peers }
    if (this.bridge.config.pluginDirs.length > 0) await this.reload()
  }

  list(): Listed[] {
    return listOf(this.#lineup, this.bridge)
  }

  /** The hooks whose event and matcher fit, duplicates included. No I/O. */
  select(occurrence: Occurrence, facts: SessionFacts): readonly Hook[] {
    const hooks = this.#lineup.index.select(occurrence, facts)
    return hooks.length === 0 ? hooks : hooks.filter((hook) => this.counts(hook))
  }

  /** A skill's hook counts from when the skill is invoked until, if it is marked `once`, it has run. */
  counts({ id, origin }: Hook): boolean {
    return !origin.skill || (this.#invoked.has(origin.file) && !this.retired.has(id))
  }

  async invokeSkill(file: string): Promise<void> {
    if (this.#skills.has(file) || !this.bridge.source.readsSkills) return
    this.#skills.add(file)
    await this.reload()
  }

  /** Reads the config again if it, or an answer of the user's, has changed. */
  async refresh(accepts?: ChangeGate): Promise<void> {
    const changed = this.bridge.source.live ? this.#reading.changedFiles() : []
    if (changed.length === 0 && !this.#lineup.isStale()) return
    const next = await this.#read()
    for (const path of changed.filter((file) => !next.unreadable.includes(file))) {
      const origin = [...next.layers, ...this.#reading.layers].find((layer) => layer.origin.file === path)?.origin
      const accepted = !origin || (await accepts?.({ kind: 'config-change', path, label: origin.label })) !== false
      if (accepted || origin.scope === 'managed') this.#refused.delete(path)
      else this.#refused.add(path)
    }
    await this.#use(this.#withLastGood(next))
  }

  async reload(): Promise<void> {
    await this.#use(this.#withLastGood(await this.#read()))
  }

  get #sourceOptions(): SourceOptions {
    return this.bridge.sourceOptions(this.#options.peers, this.place.homeDir)
  }

  #read(): Promise<Reading> {
    return this.bridge.source.read(this.place, this.#sourceOptions, [...this.#skills])
  }

  /** A file caught half-saved keeps its last good layers, as do the plugins that it may have named, and a refused file. */
  #withLastGood(next: Reading): Reading {
    const layers = next.layers.filter(({ origin }) => !this.#refused.has(origin.file))
    const present = new Set(layers.map(({ origin }) => origin.file))
    const isKept = ({ origin: { file, plugin } }: Layer) =>
      this.#refused.has(file) ||
      next.unreadable.includes(file) ||
      (!!plugin && next.unreadable.length > 0 && !present.has(file))
    for (const [index, layer] of this.#reading.layers.entries()) if (isKept(layer)) layers.splice(index, 0, layer)
    const stillInForce = layers.filter(({ origin, hooks }) => hooks.length > 0 && next.unreadable.includes(origin.file))
    const message = 'it is empty or cannot be read, so its last good hooks stay in force'
    const notes = stillInForce.map(({ origin: { file } }) => ({ severity: 'error' as const, file, message }))
    return { ...next, layers, diagnostics: [...next.diagnostics, ...notes] }
  }

  async #use(reading: Reading): Promise<void> {
    const lineup = await lineUp(reading, {
      ...this.#options,
      bridge: this.bridge,
      place: this.place,
      sourceOptions: this.#sourceOptions,
    })
    const invoked = new Set([...this.#skills].map(realPath))
    const skillFiles = invoked.size > 0 ? lineup.hooks.flatMap(({ origin }) => (origin.skill ? origin.file : [])) : []
    this.#invoked = new Set(skillFiles.filter((file) => this.#invoked.has(file) || invoked.has(realPath(file))))
    this.#reading = reading
    this.#lineup = lineup
  }
}
