import type { Hook } from '@dsh-hookbridge/hook-protocol'
import type { Judgement } from './judge-unit.ts'
import { hooksOf } from './review.ts'
import type { WorkspaceCode } from './workspace-code.ts'

/** Shared by hooks that are asked about at one moment, from one folder: those that run the same code then cost one look. */
type ScriptLooks = Map<string, readonly string[]>

export type ScriptCheck = (hook: Hook, cwd?: string, looks?: ScriptLooks) => readonly string[]

export function scriptCheck(judgements: readonly Judgement[], code: WorkspaceCode): ScriptCheck {
  const checks = new Map<string, (code: WorkspaceCode, looks?: ScriptLooks) => readonly string[]>()
  for (const { unit, layers, answer, review } of judgements) {
    const hooks = unit.layers.length > 0 || layers.length > 0 ? hooksOf(layers) : unit.hooks
    for (const hook of hooks) {
      checks.set(hook.id, (from, looks) => {
        if (!answer) return review?.files ?? []
        const key = looks ? JSON.stringify([unit.name, from.reachOf(hook)]) : ''
        const changed = looks?.get(key) ?? from.changesUnder(hook, answer, hooks)
        looks?.set(key, changed)
        return changed
      })
    }
  }
  return ({ id }, cwd, looks) => checks.get(id)?.(code.seenFrom(cwd), looks) ?? []
}
