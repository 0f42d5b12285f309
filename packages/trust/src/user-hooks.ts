import { type Dialect, digestOf, type Hook, type Layer } from '@dsh-hookbridge/hook-protocol'
import { declarationOf, type StoredLayer } from './content.ts'
import type { Ledger } from './ledger.ts'
import { hooksOf, type Review } from './review.ts'

/** The owner of the answers that hold in every folder. */
export const USER = 'user'

const identityOf = ({ event, matcher, declared }: StoredLayer['hooks'][number], { origin }: Pick<Layer, 'origin'>) =>
  digestOf([origin.plugin?.name ?? origin.file, event, matcher, declared])

/**
 * Holds the user's own hooks that their home program asks about and has no yes for. The model cannot write these files,
 * so each hook stands alone, and one that the user removes is gone at once.
 */
export function judgeUserHooks(
  layers: readonly Layer[],
  dialect: Dialect,
  ledger: Ledger,
  needsNoAnswer: (hook: Hook) => boolean,
) {
  const stored = ledger.answers(dialect.name, USER).flatMap((answer) => answer.layers)
  const approved = new Set(stored.flatMap((layer) => layer.hooks.map((hook) => identityOf(hook, layer))))
  const isHeld = (hook: Hook) =>
    hook.origin.scope === 'user' &&
    hook.approvedAtHome !== undefined &&
    !(hook.approvedAtHome && !ledger.withdrawn) &&
    !approved.has(identityOf(hook, hook)) &&
    !needsNoAnswer(hook)
  const held = new Set(hooksOf(layers).filter(isHeld))
  if (held.size === 0) return { layers }

  const only = (keep: (hook: Hook) => boolean) => layers.map((layer) => ({ ...layer, hooks: layer.hooks.filter(keep) }))
  // Each answer repeats the earlier ones that still apply, so that dropping the oldest loses nothing.
  const covered = only((hook) => held.has(hook) || approved.has(identityOf(hook, hook))).filter(
    ({ hooks }) => hooks.length > 0,
  )
  const answer = covered.map(({ origin, hooks }) => ({
    origin,
    settings: {},
    hooks: hooks.map(declarationOf),
  }))
  const review: Review = {
    dialect: dialect.name,
    about: 'user',
    changed: false,
    added: [...held],
    removed: [],
    kept: [],
    settings: [],
    files: [],
    key: digestOf([...held].map(({ id }) => id)),
    approve: () =>
      ledger.add({
        dialect: dialect.name,
        unit: USER,
        root: '.',
        by: 'user',
        at: Date.now(),
        layers: answer,
        files: {},
      }),
  }
  return { layers: only((hook) => !held.has(hook)), review }
}
