import { join } from 'node:path'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { absolutePath, type Source } from '@dsh-hookbridge/hook-protocol'
import { ConfigReader, hasManifest, lineOf, locate, readConfigured } from '@dsh-hookbridge/loader-kit'
import { combine } from './combine.ts'
import { isTrustedInClaudeCode } from './home-trust.ts'
import { MANIFEST_FOLDER, pluginRules, readInstalledPlugins } from './plugins.ts'
import { readManagedSettings, readProjectSettings, readUserSettings, settingsOf } from './settings.ts'
import { readSkills } from './skills.ts'

export const claudeCodeSource: Source = {
  hookFolders: ['.claude/hooks'],
  live: true,
  readsSkills: true,
  configKeys: { globalClaudeDir: 'userDir' },
  locate: (cwd, options) => locate(cwd, options, ['.git', '.claude']),
  async read(place, options, skills = []) {
    const movedDir = options.userDir || options.env.CLAUDE_CONFIG_DIR
    const userDir = absolutePath(movedDir || '~/.claude', place)
    const readsUser = options.enableGlobal ?? true
    const reader = new ConfigReader(claudeCode)

    const user = readsUser ? await readUserSettings(reader, userDir) : []
    const project = await readProjectSettings(reader, place, userDir)
    const managed = await readManagedSettings(reader, options.managedDir)
    const configured = await readConfigured(
      reader,
      pluginRules(userDir, [...user, ...managed]),
      { place, options },
      (origin, content) => reader.looseLayer(origin, content, settingsOf(reader, origin, content)),
    )
    const plugins = await readInstalledPlugins(reader, place, userDir, [...user, ...project, ...configured, ...managed])
    const skillLayers = await readSkills(reader, place, readsUser ? userDir : undefined, skills)

    const stateFile = join(
      userDir === join(place.homeDir, '.claude') && !options.env.CLAUDE_CONFIG_DIR ? place.homeDir : userDir,
      '.claude.json',
    )
    const layers = [...user, ...project, ...configured, ...plugins, ...skillLayers, ...managed]
    return reader.reading(layers, userDir, async () => isTrustedInClaudeCode(stateFile, place))
  },
  combine,
  claimOn: (pluginDir) => (hasManifest(pluginDir, MANIFEST_FOLDER) ? 3 : 1),
  lineOf,
}
