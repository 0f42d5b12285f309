import {
  type Combination,
  type Diagnostic,
  type Env,
  type Hook,
  HookIndex,
  launchOf,
  type Place,
  type Reading,
  type SourceOptions,
} from '@dsh-hookbridge/hook-protocol'
import { FileStamps } from '@dsh-hookbridge/state-files'
import { type Admission, admit, type Launcher } from '@dsh-hookbridge/trust'
import type { Bridge } from './bridge.ts'
import { readDisabled } from './disabled.ts'
import { factsAt, sceneOf } from './scene.ts'

export type HookState = 'active' | 'held' | 'disabled' | 'duplicate' | 'unsupported'

export interface Listed {
  readonly hook: Hook
  readonly state: HookState
  readonly why?: string
}

/** One dialect's hooks for a folder at one moment, after trust. */
export interface Lineup extends Combination {
  /** Why each hook that is let in and cannot run cannot. */
  readonly idle: ReadonlyMap<Hook, Omit<Listed, 'hook'>>
  /** The hooks that can run, in config order. */
  readonly active: readonly Hook[]
  readonly index: HookIndex
  readonly admission: Admission
  readonly diagnostics: readonly Diagnostic[]
  /** What the files hold, trusted or not. */
  readonly declared: Reading['layers']
  /** Whether a trust answer or a `disable` has come since. */
  isStale(): boolean
}

export interface LineupOptions {
  readonly bridge: Bridge
  readonly place: Place
  readonly sourceOptions: SourceOptions
  readonly readOnly?: boolean
  readonly onSlowMatcher: (hook: Hook, problem: string) => void
}

/** The user's environment as this dialect's hooks get it, under the config's own `env`. */
export const environmentOf = ({ dialect, env }: Bridge, configured: Env): Env => ({
  ...dialect.inherit(env),
  ...configured,
})

/** How hooks would be started outside any session. */
export function launcherOf(bridge: Bridge, place: Place, configured: Env): Launcher {
  const options = {
    dialect: bridge.dialect,
    scene: sceneOf(bridge, place, factsAt(place.cwd)),
    env: environmentOf(bridge, configured),
  }
  return (hook) => launchOf(hook, options)
}

export async function lineUp(reading: Reading, options: LineupOptions): Promise<Lineup> {
  const { bridge, place, sourceOptions, readOnly } = options
  const { dialect, source, config, stateDir } = bridge
  const admission = await admit(reading, {
    mode: config.trust,
    stateDir,
    dialect,
    source,
    place,
    configured: [sourceOptions.configPath ?? [], sourceOptions.pluginDirs ?? []].flat(),
    launcher: (layers) => launcherOf(bridge, place, source.combine(layers).env),
    readOnly,
  })
  const combination = source.combine(admission.layers)
  const stamps = new FileStamps()
  const isDisabled = readDisabled(stateDir, place, stamps)

  const idle = new Map<Hook, Omit<Listed, 'hook'>>()
  for (const hook of combination.hooks) {
    if (hook.switchedOff) idle.set(hook, { state: 'disabled', why: hook.switchedOff })
    else if (isDisabled(hook)) idle.set(hook, { state: 'disabled', why: 'disabled in Hookbridge' })
    else if (hook.unsupported) idle.set(hook, { state: 'unsupported', why: hook.unsupported })
  }
  const index = await HookIndex.build(
    dialect,
    combination.hooks.filter((hook) => !idle.has(hook)),
    options.onSlowMatcher,
  )
  for (const [hook, why] of index.broken) idle.set(hook, { state: 'unsupported', why })
  return {
    ...combination,
    idle,
    active: combination.hooks.filter((hook) => !idle.has(hook)),
    index,
    admission,
    diagnostics: reading.diagnostics,
    declared: reading.layers,
    isStale: () => admission.isStale() || stamps.changed().length > 0,
  }
}

/** Every hook that is declared or in force, with its state. It looks at the disk, for scripts that have changed. */
export function listOf({ hooks, idle, admission }: Lineup, { config }: Bridge): Listed[] {
  const keyOf = ({ event, matcher, duplicateKey }: Hook) =>
    duplicateKey && JSON.stringify([event, matcher?.replace(/^\*$/, '') ?? '', duplicateKey])
  const lasts = new Map(hooks.filter((hook) => !idle.has(hook)).map((hook) => [keyOf(hook), hook]))
  const looks = new Map<string, readonly string[]>()
  const removed = new Set(admission.reviews.flatMap((review) => review.removed.map(({ id }) => id)))

  function stateOf(hook: Hook): Omit<Listed, 'hook'> {
    const changed = admission.changedScripts(hook, undefined, looks)
    if (changed.length > 0) return { state: 'held', why: `${changed.join(', ')} changed since it was trusted` }
    const last = hook.duplicateKey ? lasts.get(keyOf(hook)) : hook
    if (last && last !== hook)
      return { state: 'duplicate', why: `the same handler is in ${last.origin.file}, and runs once` }
    if (removed.has(hook.id))
      return { state: 'active', why: 'gone from its file, but in force until that change is trusted' }
    return { state: 'active', why: hook.origin.skill && 'once its skill is invoked' }
  }

  function whyHeld({ origin }: Hook): string {
    if (origin.scope === 'project' && config.trust === 'user') return 'trust is "user", so a project\'s hooks never run'
    return origin.scope === 'user' ? 'not approved yet' : 'not trusted yet'
  }

  return [
    ...hooks.map((hook) => ({ hook, ...(idle.get(hook) ?? stateOf(hook)) })),
    ...admission.held.map((hook) => ({ hook, state: 'held' as const, why: whyHeld(hook) })),
  ]
}
