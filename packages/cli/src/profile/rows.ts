import { existsSync } from 'node:fs'
import { join } from 'node:path'
import {
  asList,
  asObject,
  asText,
  isObject,
  type JsonObject,
  messageOf,
  parseJson,
} from '@dsh-hookbridge/hook-protocol'
import { readText } from '@dsh-hookbridge/loader-kit'
import type { Fault } from '../faults.ts'
import { readYaml } from '../yaml-file.ts'

/** A plugin in a profile, with the file that last spoke of it. */
export interface Row {
  readonly id: string
  readonly name: string
  config?: unknown
  disabled?: unknown
  file: string
  line?: number
  readonly group?: Row
}

/** Stands in for the value of a `!!js` tag, which is code and is never run here. */
export const COMPUTED = Symbol('computed')

const JS_TAG = { tag: 'tag:yaml.org,2002:js', resolve: () => COMPUTED }

export function manifestIn(folder: string): JsonObject {
  const file = join(folder, 'package.json')
  return existsSync(file) ? asObject(parseJson(readText(file)).value) : {}
}

/** Composes a profile as DSH does: each bundle's patch, then the profile's own, then the one for all profiles. */
export async function composeRows(dshHome: string, folder: string, idOf: (bundle: string) => string | undefined) {
  const rows: Row[] = []
  const faults: Fault[] = []
  const manifestFile = join(folder, 'package.json')

  function insert(entries: unknown, at: Pick<Row, 'file' | 'line' | 'group'>): void {
    for (const { id, name, config, disabled, group } of asList(entries).map(asObject)) {
      const row = { id: asText(id), name: asText(name), config, disabled, ...at }
      rows.push(row)
      if (group) insert(config, { ...at, group: row })
    }
  }

  async function apply(file: string): Promise<void> {
    if (!existsSync(file)) return
    const { value, fault, lineAt } = await readYaml(file, [JS_TAG])
    if (fault) return void faults.push(fault)
    if (!Array.isArray(value))
      return void faults.push({
        severity: 'error',
        file,
        message: 'it must hold a list, if only [], or DSH does not start',
      })
    for (const [index, patch] of value.entries()) {
      if (!isObject(patch)) continue
      const at = { file, line: lineAt([index]) }
      const target = patch.id ? rows.findLast(({ id }) => id === patch.id) : undefined
      if (patch.insert) insert(patch.insert, { ...at, group: target })
      else if (target && (!patch.name || patch.name === target.name)) Object.assign(target, patch, at)
    }
  }

  try {
    const { value, error } = parseJson(readText(manifestFile))
    if (error) throw new Error('it is not valid JSON')
    for (const name of asList(asObject(asObject(asObject(value).dsh).profile).bundles).map(asText)) {
      const root = join(folder, 'node_modules', name)
      const patch = asText(asObject(asObject(manifestIn(root).dsh).bundle).patch)
      // DSH's own bundles lie in its installation, and hold no hook bridge.
      if (patch) await apply(join(root, patch))
      else rows.push({ id: idOf(name) ?? name, name, file: manifestFile })
    }
  } catch (error) {
    faults.push({ severity: 'error', file: manifestFile, message: `it cannot be read: ${messageOf(error)}` })
  }
  await apply(join(folder, 'cordis.patch.yml'))
  await apply(join(dshHome, 'cordis.patch.yml'))
  return { rows, faults }
}
