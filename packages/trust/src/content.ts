import { relative, resolve, sep } from 'node:path'
import {
  type Declaration,
  type Dialect,
  digestOf,
  hookOf,
  isInside,
  type JsonObject,
  type Layer,
  type Origin,
  type Place,
} from '@dsh-hookbridge/hook-protocol'

/** A layer as it is stored: only what its file said, with paths relative to the checkout so that worktrees share it. */
export interface StoredLayer {
  readonly origin: Origin
  readonly settings: JsonObject
  readonly hooks: readonly Declaration[]
}

export function storedPath(path: string, { checkout, mainCheckout }: Place): string {
  const root = [checkout, mainCheckout].find((folder) => isInside(folder, path))
  return root ? relative(root, path).replaceAll(sep, '/') || '.' : path
}

function movedOrigin({ file, plugin, skill, ...rest }: Origin, move: (path: string) => string): Origin {
  return {
    ...rest,
    file: move(file),
    plugin: plugin && { ...plugin, root: move(plugin.root) },
    skill: skill && move(skill),
  }
}

export function declarationOf({ event, matcher, declared, path }: Declaration): Declaration {
  return { event, matcher, declared, path }
}

/** A file that says nothing about hooks is left out, so that editing its other keys asks nothing. */
export function storedLayers(layers: readonly Layer[], place: Place): StoredLayer[] {
  return layers
    .filter(({ hooks, settings }) => hooks.length > 0 || Object.keys(settings).length > 0)
    .map(({ origin, settings, hooks }) => ({
      origin: movedOrigin(origin, (path) => storedPath(path, place)),
      settings,
      hooks: hooks.map(declarationOf),
    }))
}

export function revivedLayers(layers: readonly StoredLayer[], dialect: Dialect, place: Place): Layer[] {
  return layers.map((layer) => {
    const origin = movedOrigin(layer.origin, (path) => resolve(place.checkout, path))
    const hooks = layer.hooks.map((hook) => hookOf(dialect, hook, origin)).filter((hook) => typeof hook !== 'string')
    return { origin, settings: layer.settings, hooks }
  })
}

/** An installed plugin counts by its name, not by the folder of its present version; the order of events does not count. */
export function layersDigest(layers: readonly StoredLayer[]): string {
  return digestOf(
    layers.map(({ origin, settings, hooks }) => [
      origin.plugin?.name ?? origin.file,
      settings,
      Object.groupBy(
        hooks.map(({ event, matcher, declared }) => ({ event, matcher, declared })),
        ({ event }) => event,
      ),
    ]),
  )
}
