import { resolve } from 'node:path'
import type { Command } from '../context.ts'
import { type Fault, hasErrors, warnOf } from '../faults.ts'
import { locationWriter } from '../location.ts'
import { type Case, readCases } from '../trial/cases.ts'
import { shortfalls } from '../trial/expectation.ts'
import { trialJson } from '../trial/report.ts'
import { tryOut } from '../trial/trial.ts'
import { EXIT } from '../usage.ts'
import { foldersOf } from '../workspace.ts'

export const test: Command = async (context) => {
  const { out, flags, operands, cwd } = context
  const where = locationWriter(context)
  const folders = await foldersOf(context)
  const cases: Case[] = []
  for (const file of operands) cases.push(...(await readCases(resolve(cwd, file), folders, where)))

  const results = []
  let faults: readonly Fault[] = []
  for (const { name, file, line, happening, options, expect } of cases) {
    const trial = await tryOut(context, happening, options)
    const problems = shortfalls(expect, trial)
    const passed = problems.length === 0
    faults = hasErrors(faults) ? faults : trial.faults
    results.push({ name, file, line, passed, problems, ...trialJson(trial), faults: undefined })
    if (flags.has('json')) continue
    out.print([
      `${passed ? out.paint('green', 'ok  ') : out.paint('red', 'FAIL')}  ${out.text(name, 160)}`,
      ...problems.map((problem) => `      ${out.text(`${where({ file, line })}: ${problem}`, 1000)}`),
    ])
  }

  const failed = results.filter(({ passed }) => !passed).length
  const passed = results.length - failed
  if (flags.has('json')) out.json({ passed, failed, cases: results, faults })
  else out.print(['', `${passed} passed, ${failed} failed${hasErrors(faults) ? ', and the config has errors' : ''}.`])
  warnOf(faults, context)
  return failed > 0 || hasErrors(faults) ? EXIT.failed : EXIT.ok
}
