import { type Hook, isInside, type Layer, type Place } from '@dsh-hookbridge/hook-protocol'
import { storedPath } from './content.ts'
import type { Court } from './court.ts'
import { hooksOf } from './review.ts'
import type { WorkspaceCode } from './workspace-code.ts'

/** What is trusted as a whole. */
export interface Unit {
  readonly name: string
  readonly layers: readonly Layer[]
  /** The hooks whose scripts count. */
  readonly hooks: readonly Hook[]
}

export const PROJECT = 'project'
export const isPin = (unit: string): boolean => unit.startsWith('pin:')

const unitOf = (name: string, layers: readonly Layer[]): Unit => ({ name, layers, hooks: hooksOf(layers) })

/** With the home folder as the workspace the model can write the trust store itself, so a pin would only nag. */
const canPin = ({ cwd, homeDir }: Place): boolean => !isInside(cwd, homeDir)

/** The units whose files the model can write: the project, its standalone skills, and configured paths in the workspace. */
export function fileUnits(
  layers: readonly Layer[],
  configured: readonly string[],
  place: Place,
  code: WorkspaceCode,
): Unit[] {
  const project = layers.filter(({ origin }) => origin.scope === 'project')
  const named = layers.filter(({ origin }) => origin.scope === 'configured')
  const pinned = canPin(place) ? configured.filter((path) => isPinnable(path, place, code)) : []
  const isAt = (path: string) => (layer: Layer) =>
    (layer.origin.label === 'plugin' ? layer.origin.plugin?.root : layer.origin.file) === path
  return [
    unitOf(
      PROJECT,
      project.filter((layer) => !layer.standalone),
    ),
    ...project
      .filter((layer) => layer.standalone)
      .map((layer) => unitOf(`skill:${storedPath(layer.origin.file, place)}`, [layer])),
    ...[...new Set(pinned)].map((path) => unitOf(`pin:file:${storedPath(path, place)}`, named.filter(isAt(path)))),
  ]
}

/** A home folder that is itself a repository is not the workspace of every session below it. */
function isPinnable(path: string, place: Place, code: WorkspaceCode): boolean {
  const found = code.inWorkspace(path)
  return !!found && (!isInside(place.checkout, place.homeDir) || isInside(place.cwd, found))
}

/** A unit for each of these hooks, declared outside the workspace, that runs a script inside it. */
export function scriptUnits(hooks: readonly Hook[], place: Place, code: WorkspaceCode): Unit[] {
  if (!canPin(place)) return []
  return hooks
    .filter((hook) => code.reachOf(hook).scripts.some((script) => isPinnable(script, place, code)))
    .map((hook) => ({ name: `pin:scripts:${hook.id}`, layers: [], hooks: [hook] }))
}

const OWN_CONFIG = 'pin:own-config'

/**
 * The user's own files that the model can write: their config folder is in the workspace, or a file is a link into it, as with
 * a dotfiles repository. Once pinned it stays a unit, so that deleting such a file is a change too.
 */
export function ownConfigUnits(
  layers: readonly Layer[],
  userDir: string,
  { place, code, ledger, dialect }: Court,
): Unit[] {
  if (!canPin(place)) return []
  const exposed = layers.filter(({ origin }) => origin.scope === 'user' && isPinnable(origin.file, place, code))
  const applies =
    exposed.length > 0 || isPinnable(userDir, place, code) || ledger.answers(dialect.name, OWN_CONFIG).length > 0
  return applies ? [unitOf(OWN_CONFIG, exposed)] : []
}
