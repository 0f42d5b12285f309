import { describeHandler } from '@dsh-hookbridge/hook-protocol'
import { type HookState, listingOf, type ListingRow, plural } from '@dsh-hookbridge/runtime'
import type { Command, Context } from '../context.ts'
import { hasErrors, loadingFaults, warnOf } from '../faults.ts'
import { summaryOf } from '../hook-summary.ts'
import { locationWriter } from '../location.ts'
import type { Style } from '../output.ts'
import { table } from '../table.ts'
import { EXIT } from '../usage.ts'
import { openWorkspace } from '../workspace.ts'

const STYLES: Record<HookState, Style> = {
  active: 'green',
  held: 'yellow',
  disabled: 'dim',
  duplicate: 'dim',
  unsupported: 'red',
}

export const list: Command = async (context) => {
  const { out, flags } = context
  const workspace = await openWorkspace(context, { readOnly: true })
  const rows = await listingOf(workspace.sets)
  const faults = await loadingFaults(workspace)
  if (flags.has('json')) out.json({ hooks: rows.map(({ hook, ...rest }) => ({ ...summaryOf(hook), ...rest })), faults })
  else out.print(rows.length > 0 ? await listing(rows, context) : `No hooks in ${out.text(context.cwd)}.`)
  warnOf(faults, context)
  return hasErrors(faults) ? EXIT.failed : EXIT.ok
}

async function listing(rows: readonly ListingRow[], context: Context): Promise<string[]> {
  const { out } = context
  const where = locationWriter(context)
  const cells = await table(
    rows.map(({ hook, state }) => [
      '',
      hook.id,
      out.paint(STYLES[state], state),
      hook.dialect,
      out.text(hook.matcher || '*', 32),
      out.text(describeHandler(hook.handler), 160),
    ]),
  )
  const lines = rows.flatMap(({ hook, line, why }, index) => [
    ...(hook.event === rows[index - 1]?.hook.event ? [] : [out.paint('bold', out.text(hook.event))]),
    cells[index] ?? '',
    ' '.repeat(hook.id.length + 4) +
      out.paint('dim', out.text([where({ file: hook.origin.file, line }), why].filter(Boolean).join('; '))),
  ])
  const byState = Map.groupBy(rows, ({ state }) => state)
  const counts = [...byState].map(([state, { length }]) => `${length} ${state}`)
  const advice = byState.has('held') ? ' `hookbridge trust` reviews what is held.' : ''
  return [...lines, '', `${plural(rows.length, 'hook')}: ${counts.join(', ')}.${advice}`]
}
