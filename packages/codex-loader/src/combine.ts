import { asObject, type Combination, type Hook, type Layer } from '@dsh-hookbridge/hook-protocol'
import { hooksUnder, managedOnlySwitch, pluginSwitch } from '@dsh-hookbridge/loader-kit'
import { pluginSwitches } from './config-files.ts'
import { stateOf } from './home-trust.ts'

export function combine(layers: readonly Layer[]): Combination {
  const isManaged = ({ origin }: Layer | Hook) => origin.scope === 'managed'
  const deciding = layers.filter(({ settings }) => settings.hooksEnabled !== undefined)
  const feature = deciding.find(isManaged) ?? deciding.at(-1)
  const off = feature?.settings.hooksEnabled === false ? feature : undefined
  const user = layers.find(({ settings }) => settings.state)
  const switches = [
    (hook: Hook) => off && (isManaged(off) || !isManaged(hook)) && `features.hooks = false in ${off.origin.file}`,
    managedOnlySwitch(
      layers.find(({ settings }) => settings.managedOnly === true),
      'allow_managed_hooks_only',
    ),
    pluginSwitch(layers, pluginSwitches),
    (hook: Hook) =>
      user &&
      !isManaged(hook) &&
      stateOf(hook, asObject(user.settings.state)).enabled === false &&
      `enabled = false in ${user.origin.file}`,
  ]
  return { hooks: hooksUnder(switches, layers), env: {}, allowlists: {} }
}
