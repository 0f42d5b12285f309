import {
  type Dialect,
  type Hook,
  type Layer,
  messageOf,
  type Place,
  type Reading,
  type Source,
} from '@dsh-hookbridge/hook-protocol'
import { FileStamps } from '@dsh-hookbridge/state-files'
import type { Court } from './court.ts'
import { type Judgement, judgeUnit } from './judge-unit.ts'
import { type Answer, Ledger } from './ledger.ts'
import { hooksOf, lacking, type Review } from './review.ts'
import { type ScriptCheck, scriptCheck } from './script-check.ts'
import { fileUnits, isPin, ownConfigUnits, scriptUnits } from './units.ts'
import { judgeUserHooks, USER } from './user-hooks.ts'
import { type Launcher, WorkspaceCode } from './workspace-code.ts'

export type TrustMode = 'ask' | 'all' | 'user'

export interface AdmitOptions {
  readonly mode: TrustMode
  readonly stateDir: string
  readonly dialect: Dialect
  readonly source: Source
  readonly place: Place
  /** The absolute paths that the bridge's config names. */
  readonly configured: readonly string[]
  /** How hooks would be started under the `env` of these layers. */
  launcher(layers: readonly Layer[]): Launcher
  /** Stores nothing, not even a pin: for looking only. */
  readonly readOnly?: boolean
}

export interface Admission {
  /** What counts, in config order. */
  readonly layers: readonly Layer[]
  /** Hooks that are declared and do not count. */
  readonly held: readonly Hook[]
  readonly reviews: readonly Review[]
  /** What is wrong with the store. */
  readonly faults: readonly string[]
  /** Looks at the disk now: the files under a hook that are not as they were trusted. It must not run unless there are none. */
  readonly changedScripts: ScriptCheck
  /** Whether an answer has been given or withdrawn since, by any process. */
  isStale(): boolean
}

/** Pins that could not be stored, by ledger. They still hold until this process ends. */
const unstored = new Map<string, Answer[]>()

/** The one gate that every source of hooks passes. */
export async function admit(reading: Reading, options: AdmitOptions): Promise<Admission> {
  const { mode, stateDir, dialect, source, place } = options
  if (mode === 'all')
    return { layers: reading.layers, held: [], reviews: [], faults: [], changedScripts: () => [], isStale: () => false }

  const stamps = new FileStamps()
  const [ledger, userLedger] = [new Ledger(stateDir, place.mainCheckout, stamps), new Ledger(stateDir, USER, stamps)]
  const faults = [ledger, userLedger].flatMap(({ fault }) => (fault ? `${fault}, so its answers do not count` : []))
  const code = new WorkspaceCode(place, source.hookFolders, options.launcher(reading.layers))
  const court: Court = {
    ...options,
    hookFolders: source.hookFolders,
    ledger,
    code,
    unstored: unstored.get(ledger.folder) ?? [],
    trustedAtHome: () => reading.trustedAtHome(),
    async keep(answer) {
      try {
        if (!options.readOnly) await ledger.add(answer)
      } catch (error) {
        unstored.set(ledger.folder, [answer, ...(unstored.get(ledger.folder) ?? [])])
        faults.push(
          `nothing can be saved in ${ledger.folder}, so what is pinned holds only until DSH exits (${messageOf(error)})`,
        )
      }
    },
  }

  const judgements: Judgement[] = []
  for (const unit of fileUnits(reading.layers, options.configured, place, code)) {
    judgements.push(mode === 'user' && !isPin(unit.name) ? { unit, layers: [] } : await judgeUnit(unit, court))
  }
  const layers = inConfigOrder(reading.layers, judgements)
  const willRun = new Set(
    source
      .combine(layers)
      .hooks.filter((hook) => !hook.switchedOff && !hook.unsupported)
      .map(({ id }) => id),
  )
  const user = judgeUserHooks(layers, dialect, userLedger, (hook) => !willRun.has(hook.id))
  // An `env` that is not trusted yet must not change which scripts the hooks in force are taken to run.
  const codeUnder = (inForce: readonly Layer[]) =>
    new WorkspaceCode(place, source.hookFolders, options.launcher(inForce))
  const ownCourt = { ...court, code: codeUnder(user.layers) }
  const ownConfig = await Promise.all(
    ownConfigUnits(user.layers, reading.userDir, ownCourt).map((unit) => judgeUnit(unit, ownCourt)),
  )
  judgements.push(...ownConfig)
  const inForce = inConfigOrder(user.layers, ownConfig)
  const codeInForce = ownConfig.length > 0 ? codeUnder(inForce) : ownCourt.code
  const unjudged = lacking(
    hooksOf(inForce),
    judgements.flatMap((judgement) => hooksOf(judgement.layers)),
  )
  for (const unit of scriptUnits(unjudged, place, codeInForce))
    judgements.push(await judgeUnit(unit, { ...court, code: codeInForce }))

  const hasHooks = hooksOf([...reading.layers, ...inForce]).length > 0
  return {
    layers: inForce,
    held: lacking(hooksOf(reading.layers), hooksOf(inForce)),
    reviews: hasHooks ? [...judgements, user].flatMap(({ review }) => review ?? []) : [],
    faults: [...new Set(faults)],
    changedScripts: scriptCheck(judgements, codeInForce),
    isStale: () => stamps.changed().length > 0,
  }
}

/** `layers`, with those of each unit giving way to the ones in force for it. */
function inConfigOrder(layers: readonly Layer[], judgements: readonly Judgement[]): Layer[] {
  let result = [...layers]
  for (const { unit, layers: inForce } of judgements) {
    if (inForce === unit.layers) continue
    const first = result.findIndex((layer) => unit.layers.includes(layer))
    const afterUser =
      result.findLastIndex(({ origin }) => origin.scope === 'user' && !origin.plugin && !origin.skill) + 1
    result = result.filter((layer) => !unit.layers.includes(layer))
    result.splice(first < 0 ? afterUser : first, 0, ...inForce)
  }
  return result
}

/** Withdraws the answers for a checkout's project hooks, or for the user's own. The home program's no longer count there. */
export function untrust(stateDir: string, target: Pick<Place, 'mainCheckout'> | typeof USER): Promise<void> {
  return new Ledger(stateDir, target === USER ? USER : target.mainCheckout).withdraw(isPin)
}
