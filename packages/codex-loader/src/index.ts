import { join } from 'node:path'
import { codex } from '@dsh-hookbridge/dialect-codex'
import { absolutePath, type Env, type Layer, type Source } from '@dsh-hookbridge/hook-protocol'
import { ConfigReader, hasManifest, lineOf, locate, readConfigured } from '@dsh-hookbridge/loader-kit'
import { combine } from './combine.ts'
import { layerOf, projectFolders, readFolder } from './config-files.ts'
import { isTrustedInCodex, withApprovals } from './home-trust.ts'
import { MANIFEST_FOLDER, pluginRules, readInstalledPlugins } from './plugins.ts'

const MANAGED_FILES = ['requirements.toml', 'hooks.json', 'config.toml', 'managed_config.toml']

const managedDirOf = (env: Env) =>
  process.platform === 'win32' ? join(env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex'

export const codexSource: Source = {
  hookFolders: ['.codex/hooks'],
  live: false,
  readsSkills: false,
  configKeys: { codexHome: 'userDir', model: 'model' },
  locate: (cwd, options) => locate(cwd, options, ['.git']),
  async read(place, options) {
    const codexHome = absolutePath(options.userDir || options.env.CODEX_HOME || '~/.codex', place)
    const reader = new ConfigReader(codex)

    const managed = await readFolder(reader, 'managed', options.managedDir ?? managedDirOf(options.env), MANAGED_FILES)
    const user = await readFolder(reader, 'user', codexHome)
    const layers: Layer[] = [
      ...managed.layers,
      ...(options.enableGlobal === false ? user.layers.map(answersOnly) : user.layers),
    ]
    for (const folder of projectFolders(place, codexHome))
      layers.push(...(await readFolder(reader, 'project', folder)).layers)
    layers.push(
      ...(await readConfigured(reader, pluginRules(codexHome), { place, options }, (origin, content) =>
        layerOf(reader, origin, content),
      )),
    )
    layers.push(...(await readInstalledPlugins(reader, codexHome, layers)))

    const trusted = isTrustedInCodex(user.config, place)
    return reader.reading(
      layers.map((layer) => withApprovals(layer, user.config, trusted)),
      codexHome,
      async () => trusted,
    )
  },
  combine,
  claimOn: (pluginDir) => (hasManifest(pluginDir, MANIFEST_FOLDER) ? 2 : 0),
  claimsFile: (path) => /\.toml$|(^|[/\\])\.codex[/\\]/.test(path),
  lineOf,
}

/** With the user's own config left out, what they said about a project's handlers still holds. */
const answersOnly = ({ origin, settings }: Layer): Layer => ({ origin, hooks: [], settings: { state: settings.state } })
