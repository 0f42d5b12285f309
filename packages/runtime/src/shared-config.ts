import { asObject, asText, isObject, type JsonObject } from '@dsh-hookbridge/hook-protocol'
import type { BridgeParts } from './bridge.ts'

/**
 * One bridge's part of a config that several share, as in the all-in-one. A block under a dialect's name is for that bridge
 * alone. `configPath` names a file of one dialect, so it goes to the bridge that claims it, or else to the first.
 */
export function configFor(parts: BridgeParts, all: readonly BridgeParts[], shared: unknown): unknown {
  if (!isObject(shared)) return shared
  const others = all.filter((other) => other !== parts)
  const fileOwner = all.find(({ source }) => source.claimsFile?.(asText(shared.configPath))) ?? all[0]
  const notMine = new Set([
    ...all.map(({ dialect }) => dialect.name),
    ...others.flatMap(({ source }) => Object.keys(source.configKeys)),
    ...(fileOwner === parts ? [] : ['configPath', 'pluginRoot']),
  ])
  const common: JsonObject = Object.fromEntries(Object.entries(shared).filter(([key]) => !notMine.has(key)))
  return { ...common, ...asObject(shared[parts.dialect.name]) }
}
