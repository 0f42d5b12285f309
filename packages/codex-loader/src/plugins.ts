import { basename, join } from 'node:path'
import type { Layer } from '@dsh-hookbridge/hook-protocol'
import { type ConfigReader, type PluginRules, readPlugin, wantedPlugins } from '@dsh-hookbridge/loader-kit'
import { pluginSwitches } from './config-files.ts'

export const MANIFEST_FOLDER = '.codex-plugin'

export function pluginRules(codexHome: string): PluginRules {
  return {
    manifestFolders: [MANIFEST_FOLDER, '.claude-plugin'],
    manifestReplacesDefault: true,
    wrapsInlineHooks: true,
    pluginOf: (id, root) => ({
      name: id,
      root,
      dataDir: join(codexHome, 'plugins', 'data', id.replace(/[^\w.-]/g, '-')),
    }),
  }
}

/** Of a plugin's cached copies, the unversioned one or else the newest. */
function currentCopy(copies: string[]): string | undefined {
  const versions = copies.filter((copy) => !basename(copy).startsWith('.'))
  const local = versions.find((copy) => basename(copy) === 'local')
  return (
    local ?? (versions.length > 1 ? versions.sort(new Intl.Collator('en', { numeric: true }).compare) : versions).at(-1)
  )
}

export async function readInstalledPlugins(reader: ConfigReader, codexHome: string, configs: readonly Layer[]) {
  const layers: Layer[] = []
  for (const [id, { file, scope }] of wantedPlugins(configs, pluginSwitches)) {
    const [, name, marketplace] = /^(\w[\w.-]*)@(\w[\w.-]*)$/.exec(id) ?? []
    const root = name && marketplace && currentCopy(reader.list(join(codexHome, 'plugins', 'cache', marketplace, name)))
    if (root)
      layers.push(...(await readPlugin(reader, pluginRules(codexHome), root, scope === 'project' ? scope : 'user', id)))
    else
      reader.report(file, `the plugin ${id} is enabled but not installed`, {
        severity: 'warning',
        path: ['plugins', id],
      })
  }
  return layers
}
