import { type CommandLaunch, invocationOf } from '../invocation.ts'
import type { StandbyPath } from './bounds.ts'

/** Where this launch would wait. It may run an interpreter on a script of ours, but runs nothing of the hook. */
export async function standbyPathOf(launch: CommandLaunch): Promise<StandbyPath> {
  if (process.platform === 'win32') return 'cold'
  const { planFor } = await import('./plan.ts')
  const plan = await planFor(invocationOf(launch, 'auto'), new AbortController().signal)
  return plan?.path ?? 'cold'
}
