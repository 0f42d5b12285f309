import { asList, asObject, type Combination, type Layer } from '@dsh-hookbridge/hook-protocol'
import { hooksUnder, managedOnlySwitch, type OffSwitch, pluginSwitch } from '@dsh-hookbridge/loader-kit'
import { pluginSwitches } from './settings.ts'

/** Layers come lowest rank first. */
export function combine(layers: readonly Layer[]): Combination {
  const managed = layers.filter(({ origin }) => origin.scope === 'managed')
  const managedOnly = managed.findLast(({ settings }) => settings.allowManagedHooksOnly !== undefined)
  const switches = [
    disableAllSwitch(layers),
    managedOnlySwitch(managedOnly?.settings.allowManagedHooksOnly ? managedOnly : undefined, 'allowManagedHooksOnly'),
    pluginSwitch(layers, pluginSwitches),
  ]
  const variables = layers.flatMap(({ settings }) => Object.entries(asObject(settings.env)))
  return {
    hooks: hooksUnder(switches, layers),
    env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
    allowlists: {
      httpUrls: unionOf(layers, 'allowedHttpHookUrls'),
      httpEnvVars: unionOf(layers, 'httpHookAllowedEnvVars'),
    },
  }
}

/** A shared project file can switch hooks off but not back on, and only a managed file can switch off managed hooks. */
function disableAllSwitch(layers: readonly Layer[]): OffSwitch {
  const last = layers.findLast(
    ({ origin, settings: { disableAllHooks } }) =>
      disableAllHooks === true || (disableAllHooks === false && origin.label !== 'project_settings'),
  )
  if (!last?.settings.disableAllHooks) return () => undefined
  return last.origin.scope === 'managed'
    ? () => `disableAllHooks in ${last.origin.file}`
    : managedOnlySwitch(last, 'disableAllHooks')
}

function unionOf(layers: readonly Layer[], key: string): string[] | undefined {
  const lists = layers.map(({ settings }) => settings[key]).filter((list) => list !== undefined)
  return lists.length > 0 ? lists.flatMap((list) => asList(list).map(String)) : undefined
}
