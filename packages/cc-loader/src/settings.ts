import { join } from 'node:path'
import {
  asObject,
  describeValue,
  isObject,
  type JsonObject,
  type Layer,
  type Origin,
  type Place,
} from '@dsh-hookbridge/hook-protocol'
import { type ConfigReader, realPath } from '@dsh-hookbridge/loader-kit'

type Shape = readonly [description: string, fits: (value: unknown) => boolean]

const FLAG: Shape = ['true or false', (value) => typeof value === 'boolean']
const OBJECT: Shape = ['an object', isObject]
const TEXTS: Shape = [
  'a list of texts',
  (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
]

/** The keys of a settings file that bear on hooks. */
const SETTINGS: Record<string, Shape> = {
  env: OBJECT,
  disableAllHooks: FLAG,
  allowManagedHooksOnly: FLAG,
  enabledPlugins: OBJECT,
  allowedHttpHookUrls: TEXTS,
  httpHookAllowedEnvVars: TEXTS,
}

const MANAGED_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

export function settingsOf(reader: ConfigReader, { file, scope }: Origin, content: JsonObject): JsonObject {
  const settings: JsonObject = {}
  for (const [key, [description, fits]] of Object.entries(SETTINGS)) {
    const value = content[key]
    if (value === undefined) continue
    if (fits(value)) settings[key] = value
    else reader.report(file, `${key} must be ${description}, got ${describeValue(value)}`, { path: [key] })
  }
  // As at home, a project cannot set a plugin's options.
  if (scope !== 'project' && isObject(content.pluginConfigs)) settings.pluginConfigs = content.pluginConfigs
  return settings
}

export const pluginSwitches = ({ settings }: Layer): Record<string, boolean> =>
  Object.fromEntries(
    Object.entries(asObject(settings.enabledPlugins)).map(([id, on]) => [id, on === true || Array.isArray(on)]),
  )

async function readAll(reader: ConfigReader, origins: readonly Origin[]): Promise<Layer[]> {
  const layers: Layer[] = []
  for (const origin of origins) {
    const content = await reader.read(origin.file)
    if (!content) continue
    const isSettings = origin.label.endsWith('_settings')
    layers.push(
      isSettings
        ? reader.wrappedLayer(origin, content, settingsOf(reader, origin, content))
        : reader.looseLayer(origin, content),
    )
  }
  return layers
}

function filesOf(scope: 'user' | 'project', folder: string): Origin[] {
  return [
    { scope, file: join(folder, 'settings.json'), label: `${scope}_settings` },
    { scope, file: join(folder, 'hooks', 'hooks.json'), label: `${scope}_hooks` },
  ]
}

export const readUserSettings = (reader: ConfigReader, userDir: string): Promise<Layer[]> =>
  readAll(reader, filesOf('user', userDir))

export function readProjectSettings(
  reader: ConfigReader,
  { projectDir, checkout, mainCheckout }: Place,
  userDir: string,
): Promise<Layer[]> {
  const folder = join(projectDir, '.claude')
  const local = [...new Set([mainCheckout, checkout, projectDir])].map((root): Origin => ({
    scope: 'project',
    file: join(root, '.claude', 'settings.local.json'),
    label: 'local_settings',
  }))
  // Started in the home folder, the project's files are the user's.
  return readAll(reader, [...(realPath(folder) === realPath(userDir) ? [] : filesOf('project', folder)), ...local])
}

export function readManagedSettings(
  reader: ConfigReader,
  folder = MANAGED_DIRS[process.platform] ?? '/etc/claude-code',
) {
  const dropIns = reader
    .list(join(folder, 'managed-settings.d'))
    .filter((file) => /[/\\][^./\\][^/\\]*\.json$/.test(file))
  const files = [join(folder, 'managed-settings.json'), ...dropIns]
  return readAll(
    reader,
    files.map((file) => ({ scope: 'managed', file, label: 'policy_settings' })),
  )
}
