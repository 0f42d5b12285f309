import { isDeepStrictEqual } from 'node:util'
import {
  type Hook,
  messageOf,
  mergeVerdicts,
  NO_VERDICT,
  type Occurrence,
  type OccurrenceKind,
  type SessionFacts,
  type ToolCall,
  type Verdict,
  withoutUndefined,
} from '@dsh-hookbridge/hook-protocol'
import { type Review, untrust } from '@dsh-hookbridge/trust'
import type { Bridge } from './bridge.ts'
import { setDisabled } from './disabled.ts'
import { fire, prepare } from './fire.ts'
import { HookSet } from './hook-set.ts'
import { Notifier, type NotifierOptions } from './notifier.ts'
import type { Stage } from './stage.ts'

export interface SessionOptions extends NotifierOptions {
  readonly cwd: string
  /** Stores no pin: for looking only. */
  readonly readOnly?: boolean
}

/** The hooks of every dialect for one folder and one conversation. A host and the command-line tool both go through it. */
export class HookSession {
  readonly notifier: Notifier
  readonly #options: SessionOptions
  #sets: readonly HookSet[] = []
  #updating: Promise<unknown> = Promise.resolve()

  constructor(options: SessionOptions) {
    this.#options = options
    this.notifier = new Notifier(options, () => this.#sets)
  }

  /** By dialect name, so the order in which bridges were mounted decides nothing. */
  get sets(): readonly HookSet[] {
    return this.#sets
  }

  /** Makes these the bridges in use. A bridge that stays keeps what it knows of the session. */
  use(bridges: readonly Bridge[]): Promise<void> {
    return this.#update(async () => {
      const peers = bridges
        .filter(({ config }) => config.enabled)
        .sort((a, b) => (a.dialect.name < b.dialect.name ? -1 : 1))
      const { cwd, readOnly } = this.#options
      const onSlowMatcher = (hook: Hook, problem: string) => this.notifier.slowMatcher(hook, problem)
      const sets: HookSet[] = []
      for (const bridge of peers) {
        const kept = this.#sets.find((set) => set.bridge === bridge)
        await this.#guarded(bridge, async () => {
          await kept?.usePeers(peers)
          sets.push(kept ?? (await HookSet.open(bridge, cwd, { peers, readOnly, onSlowMatcher })))
        })
      }
      this.#sets = sets
    })
  }

  /** Picks up edits and answers. With a `stage`, hooks hear of each changed file first and may refuse it. */
  refresh(stage?: Stage): Promise<void> {
    return this.#forEach((set) =>
      set.refresh(
        stage && (async (change) => (await fire(set, change, stage, this.notifier, false)).decision !== 'deny'),
      ),
    )
  }

  reload(): Promise<void> {
    return this.#forEach((set) => set.reload())
  }

  invokeSkill(file: string): Promise<void> {
    return this.#forEach((set) => set.invokeSkill(file))
  }

  /** What needs the user's answer. */
  get reviews(): { set: HookSet; review: Review }[] {
    return this.#sets.flatMap((set) => set.lineup.admission.reviews.map((review) => ({ set, review })))
  }

  tellWhatIsHeld(): void {
    for (const set of this.#sets) this.notifier.heldIn(set)
  }

  /** Withdraws the trust in this project's hooks, or in the user's own that needed an answer. */
  async untrust(whose: 'project' | 'user'): Promise<void> {
    for (const { bridge, place } of this.#sets) await untrust(bridge.stateDir, whose === 'user' ? whose : place)
    await this.reload()
  }

  /** Disables or enables the hook whose id starts with `id`, and gives it. Throws unless there is exactly one. */
  async setDisabled(id: string, disabled: boolean): Promise<Hook> {
    const found = this.#sets.flatMap((set) =>
      set.list().flatMap(({ hook }) => (id && hook.id.startsWith(id) ? { set, hook } : [])),
    )
    const ids = new Set(found.map(({ hook }) => hook.id))
    if (!found[0]) throw new Error(`No hook here has the id ${JSON.stringify(id)}.`)
    if (ids.size > 1) throw new Error(`${JSON.stringify(id)} starts several ids: ${[...ids].join(', ')}.`)
    const { set, hook } = found[0]
    await setDisabled(set.bridge.stateDir, hook, set.place, disabled)
    await this.reload()
    return hook
  }

  hears(kind: OccurrenceKind): boolean {
    return this.#sets.some(({ lineup }) => lineup.index.hears(kind))
  }

  /** Whether any hook's event and matcher fit. It does no I/O and builds no payload. */
  wants(occurrence: Occurrence, facts: SessionFacts): boolean {
    return this.#sets.some((set) => set.select(occurrence, facts).length > 0)
  }

  /**
   * Runs the hooks of every dialect, or of `sets`, together. If one dialect rewrites a call, the guards of the others
   * then judge the result, and can only deny it or ask.
   */
  async judge(occurrence: Occurrence, stage: Stage, sets = this.#sets): Promise<Verdict> {
    if (!this.wants(occurrence, stage.facts)) return NO_VERDICT
    const verdicts = await Promise.all(sets.map((set) => fire(set, occurrence, stage, this.notifier)))
    const merged = mergeVerdicts(verdicts)
    this.notifier.clashes(merged)
    const { call } = merged
    if (!call || merged.halt !== undefined || !('call' in occurrence) || isSameCall(call, occurrence.call))
      return merged

    const judged = sets.map(async (set, index): Promise<Verdict> => {
      const first = verdicts[index] ?? NO_VERDICT
      if (first.call && isSameCall(first.call, call)) return first
      const { decision, reason, feedback, halt, context, runs } = await fire(
        set,
        { kind: 'tool-before', call },
        stage,
        this.notifier,
      )
      const objection = decision === 'allow' ? {} : { decision, reason, feedback }
      const fresh = context.filter(({ text }) => !first.context.some((known) => known.text === text))
      // An allow was given to the call as it was, so it does not carry over.
      const kept = { ...first, call: undefined, decision: first.decision === 'allow' ? undefined : first.decision }
      return mergeVerdicts([kept, { ...objection, halt, context: fresh, runs }])
    })
    return mergeVerdicts(await Promise.all(judged))
  }

  /** Gets processes ready for the hooks on `kinds`, likeliest first; with none, lets them go. */
  prepare(kinds: readonly OccurrenceKind[], facts: SessionFacts, signal?: AbortSignal): void {
    for (const set of this.#sets) prepare(set, kinds, facts, signal)
  }

  #forEach(change: (set: HookSet) => Promise<unknown>): Promise<void> {
    return this.#update(async () => {
      for (const set of this.#sets) await this.#guarded(set.bridge, () => change(set))
    })
  }

  /** One change at a time, in the order asked. */
  #update(change: () => Promise<void>): Promise<void> {
    const done = this.#updating.then(change).then(() => this.#sets.forEach((set) => this.notifier.faultsOf(set)))
    this.#updating = done.catch(() => {})
    return done
  }

  async #guarded({ dialect }: Bridge, change: () => Promise<unknown>): Promise<void> {
    try {
      await change()
    } catch (error) {
      this.notifier.once(
        'error',
        `The ${dialect.title} hooks for ${this.#options.cwd} could not be loaded: ${messageOf(error)}`,
      )
    }
  }
}

function isSameCall(a: ToolCall, b: ToolCall): boolean {
  return a === b || (a.kind === b.kind && isDeepStrictEqual(withoutUndefined(a.args), withoutUndefined(b.args)))
}
