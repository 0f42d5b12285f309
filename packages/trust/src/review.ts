import { canonicalJson, type Hook, type Layer } from '@dsh-hookbridge/hook-protocol'

export interface SettingChange {
  readonly file: string
  /** Such as `disableAllHooks` or `env.PATH`. */
  readonly key: string
  readonly before: unknown
  readonly after: unknown
}

/** Something that needs the user's answer, with all that they need to see to give it. */
export interface Review {
  readonly dialect: string
  /** `project`: what came with the project. `pinned`: a configured file or a user hook's script in the workspace. `user`: the user's own hooks that the home program has not approved. */
  readonly about: 'project' | 'pinned' | 'user'
  /** Whether some earlier content was trusted. */
  readonly changed: boolean
  readonly added: readonly Hook[]
  readonly removed: readonly Hook[]
  readonly kept: readonly Hook[]
  readonly settings: readonly SettingChange[]
  /** Scripts that are new, changed or gone, relative to the checkout. */
  readonly files: readonly string[]
  /** The file of a skill that is trusted on its own. */
  readonly skillFile?: string
  /** Equal for equal content, so that nobody is asked the same thing twice. */
  readonly key: string
  /** Trusts the content as it stood for this review, whatever has been written since. */
  approve(): Promise<void>
}

export const hooksOf = (layers: readonly Layer[]): Hook[] => layers.flatMap((layer) => layer.hooks)

export function lacking(hooks: readonly Hook[], from: readonly Hook[]): Hook[] {
  const ids = new Set(from.map(({ id }) => id))
  return hooks.filter(({ id }) => !ids.has(id))
}

function settingsOf(layers: readonly Layer[]): Map<string, unknown> {
  const entries = layers.flatMap(({ origin, settings }) =>
    Object.entries(settings).flatMap(([key, value]): [string, unknown][] => {
      const isTable = typeof value === 'object' && value !== null && !Array.isArray(value)
      const rows = isTable
        ? Object.entries(value).map(([inner, item]) => [`${key}.${inner}`, item] as const)
        : [[key, value] as const]
      return rows.map(([name, item]) => [JSON.stringify([origin.file, name]), item])
    }),
  )
  return new Map(entries)
}

export function compare(
  before: readonly Layer[],
  after: readonly Layer[],
): Pick<Review, 'added' | 'removed' | 'kept' | 'settings'> {
  const [old, now] = [settingsOf(before), settingsOf(after)]
  const settings = [...new Set([...old.keys(), ...now.keys()])]
    .filter((id) => canonicalJson(old.get(id)) !== canonicalJson(now.get(id)))
    .map((id) => {
      const [file, key] = JSON.parse(id) as [string, string]
      return { file, key, before: old.get(id), after: now.get(id) }
    })
  const added = lacking(hooksOf(after), hooksOf(before))
  return { added, removed: lacking(hooksOf(before), hooksOf(after)), kept: lacking(hooksOf(after), added), settings }
}
