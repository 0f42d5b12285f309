import type { Command } from '../context.ts'
import { happeningOf } from '../trial/occurrence.ts'
import { printTrial } from '../trial/report.ts'
import { tryOut } from '../trial/trial.ts'
import { EXIT } from '../usage.ts'
import { foldersOf } from '../workspace.ts'

export const run: Command = async (context) => {
  const { operands, values, flags } = context
  const given = { ...values, continued: flags.has('continued') ? 'true' : undefined }
  const happening = happeningOf(operands[0] ?? '', given, await foldersOf(context))
  const options = { dryRun: flags.has('dry-run'), skill: values.skill, tool: values.tool }
  await printTrial(await tryOut(context, happening, options), context)
  return EXIT.ok
}
