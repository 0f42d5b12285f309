import { existsSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import {
  absolutePath,
  asText,
  describeValue,
  isInside,
  isObject,
  type JsonObject,
  type Layer,
  type Origin,
  type Place,
  type Plugin,
  type Scope,
  type SourceOptions,
} from '@dsh-hookbridge/hook-protocol'
import type { ConfigReader } from './config-reader.ts'

export interface PluginRules {
  /** The folders that may hold `plugin.json`, in the order tried. */
  readonly manifestFolders: readonly string[]
  /** Whether `hooks` in the manifest stands in for `hooks/hooks.json`, or adds to it. */
  readonly manifestReplacesDefault: boolean
  /** Whether hooks written out in the manifest are a whole hooks file, or its events alone. */
  readonly wrapsInlineHooks: boolean
  /** `id` is `NAME@MARKETPLACE`. */
  pluginOf(id: string, root: string, manifest: JsonObject): Plugin
}

export const hasManifest = (root: string, folder: string): boolean => existsSync(join(root, folder, 'plugin.json'))

/** The layers of the plugin in `root`. One with no `id` was named by its folder, and gets its name from its manifest. */
export async function readPlugin(
  reader: ConfigReader,
  rules: PluginRules,
  root: string,
  scope: Scope,
  id?: string,
): Promise<Layer[]> {
  const manifestFile = rules.manifestFolders
    .map((folder) => join(root, folder, 'plugin.json'))
    .find((file) => reader.exists(file))
  const manifest = (manifestFile && (await reader.read(manifestFile))) || {}
  const plugin = rules.pluginOf(id ?? `${asText(manifest.name) || basename(root)}@inline`, root, manifest)
  const originOf = (file: string): Origin => ({ scope, file, label: 'plugin', plugin })

  const named = new Map<string, string | undefined>()
  const inline: Layer[] = []
  for (const [index, entry] of [manifest.hooks ?? []].flat().entries()) {
    const path = Array.isArray(manifest.hooks) ? ['hooks', index] : ['hooks']
    const file = manifestFile ?? root
    if (isObject(entry) && rules.wrapsInlineHooks === 'hooks' in entry)
      inline.push(reader.looseLayer(originOf(file), entry, {}, path))
    else if (typeof entry === 'string' && entry.startsWith('./') && isInside(root, resolve(root, entry)))
      named.set(resolve(root, entry), file)
    else {
      const form = rules.wrapsInlineHooks ? 'an object with a "hooks" key' : 'an object with a key for each event'
      reader.report(
        file,
        `hooks must be a path inside the plugin that starts with "./", or ${form}, got ${describeValue(entry)}`,
        { path },
      )
    }
  }
  const usesDefault = !rules.manifestReplacesDefault || named.size + inline.length === 0
  const files = new Map([...(usesDefault ? [[join(root, 'hooks', 'hooks.json'), undefined] as const] : []), ...named])
  const layers: Layer[] = []
  for (const [file, namedBy] of files) {
    const content = await reader.read(file, namedBy)
    if (content) layers.push(reader.wrappedLayer(originOf(file), content))
  }
  return [...layers, ...inline]
}

/** The layers of `configPath` and `pluginDirs`. */
export async function readConfigured(
  reader: ConfigReader,
  rules: PluginRules,
  { place, options }: { place: Place; options: SourceOptions },
  layerOf: (origin: Origin, content: JsonObject) => Layer,
): Promise<Layer[]> {
  const layers: Layer[] = []
  if (options.configPath) {
    const file = absolutePath(options.configPath, place)
    const root = options.pluginRoot && absolutePath(options.pluginRoot, place)
    const plugin = root ? rules.pluginOf(`${basename(root)}@inline`, root, {}) : undefined
    const content = await reader.read(file, 'configPath')
    if (content) layers.push(layerOf({ scope: 'configured', file, label: 'configPath', plugin }, content))
  }
  for (const root of new Set(options.pluginDirs?.map((folder) => absolutePath(folder, place)))) {
    if (reader.exists(root)) layers.push(...(await readPlugin(reader, rules, root, 'configured')))
    else reader.report(root, 'it is named by pluginDirs but does not exist')
  }
  return layers
}

/**
 * The plugins that some layer enables, each with the scope that it speaks for: the project's, if only a project enables it.
 * `switchesOf` gives a layer's on or off for each plugin that it names.
 */
export function wantedPlugins(layers: readonly Layer[], switchesOf: (layer: Layer) => Record<string, boolean>) {
  const wanted = new Map<string, Origin>()
  for (const layer of layers) {
    for (const [id, on] of Object.entries(switchesOf(layer))) {
      if (on && (wanted.get(id)?.scope ?? 'project') === 'project') wanted.set(id, layer.origin)
    }
  }
  return wanted
}
