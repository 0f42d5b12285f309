import { join, relative } from 'node:path'
import {
  asObject,
  isInside,
  isObject,
  type JsonObject,
  type Layer,
  type Origin,
  type Place,
  type Scope,
  withoutUndefined,
} from '@dsh-hookbridge/hook-protocol'
import { type ConfigReader, foldersUpward, realPath } from '@dsh-hookbridge/loader-kit'

/** The keys of `[hooks]` that are not events. */
const NOT_EVENTS = new Set(['state', 'managed_dir', 'windows_managed_dir'])

export const pluginSwitches = ({ settings }: Layer) => asObject(settings.plugins) as Record<string, boolean>

function settingsOf(scope: Scope, config: JsonObject): JsonObject {
  const features = asObject(config.features)
  const plugins = Object.entries(asObject(config.plugins)).map(([id, plugin]) => [
    id,
    asObject(plugin).enabled !== false,
  ])
  return withoutUndefined({
    hooksEnabled: [features.hooks, features.codex_hooks].find((value) => typeof value === 'boolean'),
    plugins: plugins.length > 0 ? Object.fromEntries(plugins) : undefined,
    // A project can neither trust its own hooks nor disable the user's.
    state: scope === 'user' ? asObject(config.hooks).state : undefined,
    managedOnly: scope === 'managed' ? config.allow_managed_hooks_only : undefined,
  })
}

/** The layer of a `hooks.json` or a TOML config. */
export function layerOf(reader: ConfigReader, origin: Origin, content: JsonObject): Layer {
  if (!origin.file.endsWith('.toml')) return reader.wrappedLayer(origin, content)
  const { hooks } = content
  const events = isObject(hooks)
    ? Object.fromEntries(Object.entries(hooks).filter(([key]) => !NOT_EVENTS.has(key)))
    : hooks
  return reader.layer(origin, events, ['hooks'], settingsOf(origin.scope, content))
}

/** The layers of one config folder, with the content of its `config.toml`. */
export async function readFolder(
  reader: ConfigReader,
  scope: Scope,
  folder: string,
  names = ['hooks.json', 'config.toml'],
) {
  const layers: Layer[] = []
  let config: JsonObject = {}
  for (const name of names) {
    const file = join(folder, name)
    const content = await reader.read(file)
    if (content) layers.push(layerOf(reader, { scope, file, label: `${scope}_${name}` }, content))
    if (content && name === 'config.toml') config = content
  }
  return { layers, config }
}

/** Each `.codex` from the project root down to the working folder. A linked worktree uses its main checkout's. */
export function projectFolders({ cwd, projectDir, checkout, mainCheckout }: Place, codexHome: string): string[] {
  const below = [...foldersUpward(cwd)].filter((folder) => isInside(projectDir, folder)).reverse()
  return (below.length > 0 ? below : [projectDir])
    .map((folder) => join(mainCheckout, relative(checkout, folder), '.codex'))
    .filter((folder) => realPath(folder) !== realPath(codexHome))
}
