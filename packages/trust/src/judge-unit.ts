import { statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { digestOf, isInside, type Layer, pathText, type Place } from '@dsh-hookbridge/hook-protocol'
import { layersDigest, revivedLayers, storedLayers, storedPath } from './content.ts'
import type { Court } from './court.ts'
import type { Answer } from './ledger.ts'
import { compare, hooksOf, lacking, type Review } from './review.ts'
import { isPin, PROJECT, type Unit } from './units.ts'

export interface Judgement {
  readonly unit: Unit
  /** The layers in force: the unit's own, the last trusted ones, or none. */
  readonly layers: readonly Layer[]
  /** What the scripts of the hooks in force have to match. */
  readonly answer?: Answer
  readonly review?: Review
}

export async function judgeUnit(unit: Unit, court: Court): Promise<Judgement> {
  const { dialect, place, ledger, code } = court
  const present = answerOf(unit, 'user', court)
  const digest = layersDigest(present.layers)
  const changedSince = (answer: Answer) => code.differences(answer, Object.keys({ ...answer.files, ...present.files }))
  const isPresent = (answer: Answer) => layersDigest(answer.layers) === digest && changedSince(answer).length === 0

  const unstored = court.unstored.filter((answer) => answer.dialect === dialect.name && answer.unit === unit.name)
  const answers = [...unstored, ...ledger.answers(dialect.name, unit.name)]
  let answer = answers.find(isPresent)
  if (answer && !court.readOnly) ledger.markUsed(answer)
  if (!answer) {
    const last = unit.name === PROJECT ? lastForFolder(answers, court) : answers[0]
    const vouched = ledger.fault ? undefined : await vouchedFor(unit, last, court)
    if (vouched) await court.keep(vouched)
    answer = vouched ?? last
  }
  if (answer && isPresent(answer)) return { unit, layers: unit.layers, answer }
  if (!answer && present.layers.length === 0 && (unit.hooks.length === 0 || !isPin(unit.name)))
    return { unit, layers: [] }

  const unchanged = answer && layersDigest(answer.layers) === digest
  const layers = unchanged ? unit.layers : revivedLayers(answer?.layers ?? [], dialect, place)
  const review: Review = {
    dialect: dialect.name,
    about: isPin(unit.name) ? 'pinned' : 'project',
    changed: !!answer,
    ...compare(layers, unit.layers),
    ...(unit.layers.length === 0 && { kept: unit.hooks }),
    files: answer ? changedSince(answer) : Object.keys(present.files),
    skillFile: unit.layers.find((layer) => layer.standalone)?.origin.file,
    key: digestOf([dialect.name, unit.name, digest, present.files]),
    approve: () => ledger.add({ ...present, at: Date.now() }),
  }
  return { unit, layers, answer, review }
}

function answerOf({ name, layers, hooks }: Unit, by: Answer['by'], { dialect, place, code }: Court): Answer {
  const files = code.snapshot(hooks, name === PROJECT)
  const root = storedPath(place.projectDir, place)
  return { dialect: dialect.name, unit: name, root, by, at: Date.now(), layers: storedLayers(layers, place), files }
}

/**
 * The project's last trusted content. That of a folder above counts if this folder's config appeared after it was trusted:
 * otherwise making an empty `.claude` in a subfolder would lift the guards of the folder above.
 */
function lastForFolder(answers: readonly Answer[], { place, hookFolders }: Court): Answer | undefined {
  const own = answers.find(({ root }) => root === storedPath(place.projectDir, place))
  const above = answers.filter(({ root }) => isInside(resolve(place.checkout, root), place.projectDir))
  if (own || above.length === 0) return own
  const madeAt = hookFolders.map(
    (name) => statSync(join(place.projectDir, dirname(name)), { throwIfNoEntry: false })?.ctimeMs ?? 0,
  )
  return Math.max(...madeAt) > Math.min(...above.map(({ at }) => at)) ? above[0] : undefined
}

/** A content that needs no answer of ours: a pin on first sight, or what the user has approved in the home program. */
async function vouchedFor(unit: Unit, last: Answer | undefined, court: Court): Promise<Answer | undefined> {
  if (isPin(unit.name)) return last ? undefined : answerOf(unit, 'first-sight', court)
  if (unit.name !== PROJECT || court.ledger.withdrawn) return undefined
  if (!last) {
    if (!(await court.trustedAtHome())) return undefined
    const layers = unit.layers.map((layer) => ({
      ...layer,
      hooks: layer.hooks.filter((hook) => hook.approvedAtHome !== false),
    }))
    return answerOf({ ...unit, layers, hooks: hooksOf(layers) }, 'home', court)
  }

  const trusted = revivedLayers(last.layers, court.dialect, court.place)
  const approved = lacking(
    unit.hooks.filter((hook) => hook.approvedAtHome),
    hooksOf(trusted),
  )
  if (approved.length === 0) return undefined
  const layers = withHooks(trusted, unit.layers, new Set(approved.map(({ id }) => id)), court.place)
  const merged = answerOf({ ...unit, layers, hooks: hooksOf(layers) }, 'home', court)
  return { ...merged, files: { ...merged.files, ...last.files } }
}

/** `trusted`, with the `approved` hooks of `present` each in place of the hook that stood where it stands. */
function withHooks(
  trusted: readonly Layer[],
  present: readonly Layer[],
  approved: ReadonlySet<string>,
  place: Place,
): Layer[] {
  const fileOf = ({ origin }: Layer) => storedPath(origin.file, place)
  const merged = present.map((layer) => {
    const old = trusted.find((other) => fileOf(other) === fileOf(layer))
    const hooks = layer.hooks.filter(({ id }) => approved.has(id) || old?.hooks.some((hook) => hook.id === id))
    const taken = new Set(hooks.filter(({ id }) => approved.has(id)).map(({ path }) => pathText(path)))
    const gone = lacking(old?.hooks ?? [], hooks).filter(({ path }) => !taken.has(pathText(path)))
    return { origin: layer.origin, settings: old?.settings ?? {}, hooks: [...hooks, ...gone] }
  })
  return [...merged, ...trusted.filter((layer) => !present.some((other) => fileOf(other) === fileOf(layer)))]
}
