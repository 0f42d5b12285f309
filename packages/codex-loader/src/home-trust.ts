import { relative, sep } from 'node:path'
import { eventKey, trustHash } from '@dsh-hookbridge/dialect-codex'
import { asObject, type Hook, type JsonObject, type Layer, lookUp, type Place } from '@dsh-hookbridge/hook-protocol'

/** What the user's `[hooks.state]` holds for a handler. */
export function stateOf({ origin: { file, plugin }, event, path }: Hook, state: JsonObject): JsonObject {
  const [group, , handler] = path.slice(-3)
  const inline = `plugin.json#hooks[${typeof path[1] === 'number' ? path[1] : 0}]`
  const inPlugin =
    plugin && (file.endsWith(`${sep}plugin.json`) ? inline : relative(plugin.root, file).replaceAll(sep, '/'))
  return asObject(
    lookUp(state, [plugin ? `${plugin.name}:${inPlugin}` : file, eventKey(event), group, handler].join(':')),
  )
}

export function isTrustedInCodex(config: JsonObject, { cwd, projectDir, mainCheckout }: Place): boolean {
  const levels = [cwd, projectDir, mainCheckout].map(
    (folder) => asObject(lookUp(asObject(config.projects), folder)).trust_level,
  )
  return levels.find(Boolean) === 'trusted'
}

/** Marks each hook that Codex would ask about with Codex's answer. */
export function withApprovals(layer: Layer, config: JsonObject, projectIsTrusted: boolean): Layer {
  const { scope } = layer.origin
  if (scope === 'managed' || scope === 'configured') return layer
  const state = asObject(asObject(config.hooks).state)
  const isApproved = (hook: Hook) =>
    (scope === 'user' || projectIsTrusted) && stateOf(hook, state).trusted_hash === trustHash(hook)
  return { ...layer, hooks: layer.hooks.map((hook) => ({ ...hook, approvedAtHome: isApproved(hook) })) }
}
