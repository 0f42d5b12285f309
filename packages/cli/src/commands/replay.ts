import { existsSync } from 'node:fs'
import type { Command } from '../context.ts'
import { filterOf, runsThat } from '../history/filter.ts'
import { printTrial } from '../trial/report.ts'
import { tryOut } from '../trial/trial.ts'
import { EXIT } from '../usage.ts'

const HOW_TO_RECORD = "Set recordPayloads: true in the bridge's config; events over 256 KB are never kept."

export const replay: Command = async (context) => {
  const { out, flags, values, operands } = context
  const [id] = operands
  const isHere = await filterOf(context)
  const found = await runsThat(
    (run) => (id ? run.firing.startsWith(id) : !!run.replay && isHere(run)),
    context,
    id ? Infinity : 100,
  )
  const [newest] = found
  if (!newest)
    throw new Error(
      id ? `No recorded event has the id "${id}".` : `No event of this project has its payload. ${HOW_TO_RECORD}`,
    )
  const runs = found.filter(({ firing }) => firing === newest.firing).reverse()
  if (id && runs.length < found.length) throw new Error(`"${id}" starts several ids. Give more of it.`)
  if (!newest.replay) throw new Error(`${newest.firing} was recorded without its payload. ${HOW_TO_RECORD}`)

  const { occurrence, facts } = newest.replay
  const cwd = values.cwd === undefined ? facts.cwd : context.cwd
  if (!existsSync(cwd)) throw new Error(`It happened in ${cwd}, which is gone. Name another folder with --cwd.`)
  const happening = { event: newest.event, occurrence, facts: { ...facts, cwd } }
  const trial = await tryOut({ ...context, cwd }, happening, { dryRun: flags.has('dry-run') })
  const earlier = runs.map(({ hook, status }) => ({ hook, status }))
  await printTrial(trial, context, { recorded: { id: newest.firing, at: newest.at, runs: earlier } })
  if (!flags.has('json'))
    out.print(['', out.text(`When recorded: ${earlier.map(({ hook, status }) => `${hook} ${status}`).join(', ')}`)])
  return EXIT.ok
}
