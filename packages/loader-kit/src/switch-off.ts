import type { Hook, Layer } from '@dsh-hookbridge/hook-protocol'

/** A reason why a hook is off, if it applies to this one. */
export type OffSwitch = (hook: Hook) => string | false | undefined

/** The hooks of `layers`, each marked by the first switch that turns it off. */
export function hooksUnder(switches: readonly OffSwitch[], layers: readonly Layer[]): Hook[] {
  return layers.flatMap(({ hooks }) =>
    hooks.map((hook) => {
      const switchedOff = switches
        .values()
        .map((offSwitch) => offSwitch(hook))
        .find(Boolean)
      return switchedOff ? { ...hook, switchedOff } : hook
    }),
  )
}

/** Turns off the hooks of installed plugins that the layers, later ones outranking earlier, leave disabled. */
export function pluginSwitch(
  layers: readonly Layer[],
  switchesOf: (layer: Layer) => Record<string, boolean>,
): OffSwitch {
  const enabled = new Map(layers.flatMap((layer) => Object.entries(switchesOf(layer))))
  return ({ origin: { plugin, scope } }) =>
    plugin && scope !== 'configured' && !enabled.get(plugin.name) && `the plugin ${plugin.name} is not enabled`
}

/** Turns off all but managed hooks, if `layer` is the one that asks for it by `key`. */
export function managedOnlySwitch(layer: Layer | undefined, key: string): OffSwitch {
  return ({ origin }) => layer && origin.scope !== 'managed' && `${key} in ${layer.origin.file}`
}
