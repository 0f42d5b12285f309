import { join } from 'node:path'
import { asObject, asText, type Layer, lookUp, type Place, withoutUndefined } from '@dsh-hookbridge/hook-protocol'
import { type ConfigReader, type PluginRules, readPlugin, wantedPlugins } from '@dsh-hookbridge/loader-kit'
import { pluginSwitches } from './settings.ts'

export const MANIFEST_FOLDER = '.claude-plugin'

export function pluginRules(userDir: string, settings: readonly Layer[]): PluginRules {
  return {
    manifestFolders: [MANIFEST_FOLDER],
    manifestReplacesDefault: false,
    wrapsInlineHooks: false,
    pluginOf(id, root, manifest) {
      const defaults = Object.entries(asObject(manifest.userConfig)).map(([key, option]) => [
        key,
        asObject(option).default,
      ])
      const chosen = settings.map((layer) => asObject(lookUp(asObject(layer.settings.pluginConfigs), id)).options)
      const options = withoutUndefined(Object.assign(Object.fromEntries(defaults), ...chosen))
      const dataDir = join(userDir, 'plugins', 'data', id.replace(/[^\w-]/g, '-'))
      return { name: id, root, dataDir, needsDataDir: true, options }
    },
  }
}

export async function readInstalledPlugins(
  reader: ConfigReader,
  place: Place,
  userDir: string,
  settings: readonly Layer[],
) {
  const wanted = wantedPlugins(settings, pluginSwitches)
  if (wanted.size === 0) return []
  const installed = asObject((await reader.read(join(userDir, 'plugins', 'installed_plugins.json')))?.plugins)
  const rules = pluginRules(userDir, settings)
  const layers: Layer[] = []
  for (const [id, { file, scope }] of wanted) {
    const copies = [lookUp(installed, id) ?? []].flat().map(asObject)
    const forThisProject = copies.find(({ projectPath }) =>
      [place.projectDir, place.mainCheckout].includes(asText(projectPath)),
    )
    const root = asText((forThisProject ?? copies.find(({ projectPath }) => !projectPath) ?? copies[0])?.installPath)
    if (root && reader.exists(root))
      layers.push(...(await readPlugin(reader, rules, root, scope === 'configured' ? 'user' : scope, id)))
    else
      reader.report(file, `the plugin ${id} is enabled but not installed`, {
        severity: 'warning',
        path: ['enabledPlugins', id],
      })
  }
  return layers
}
