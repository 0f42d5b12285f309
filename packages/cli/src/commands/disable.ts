import { hookName } from '@dsh-hookbridge/runtime'
import type { Command, Context } from '../context.ts'
import { summaryOf } from '../hook-summary.ts'
import { EXIT } from '../usage.ts'
import { openWorkspace } from '../workspace.ts'

export const disable: Command = (context) => setDisabled(context, true)
export const enable: Command = (context) => setDisabled(context, false)

async function setDisabled(context: Context, disabled: boolean): Promise<number> {
  const { out, flags, operands } = context
  const { session } = await openWorkspace(context, { readOnly: true })
  const hook = await session.setDisabled(operands[0] ?? '', disabled)
  const { state, why } = session.sets.flatMap((set) => set.list()).find((each) => each.hook.id === hook.id) ?? {}
  if (flags.has('json')) out.json({ hook: { ...summaryOf(hook), state, why }, disabled })
  else {
    const reach = hook.origin.scope === 'project' ? 'in this project' : 'in every project'
    out.print(`${disabled ? 'Disabled' : 'Enabled'} ${hook.id} ${reach}: ${out.text(hookName(hook))}`)
    if (disabled) out.print(`\`hookbridge enable ${hook.id}\` undoes this.`)
    else if (state !== 'active') out.print(`It is still ${state}: ${out.text(why ?? '')}.`)
  }
  return EXIT.ok
}
