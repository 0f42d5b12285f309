import type { Diagnostic } from '@dsh-hookbridge/hook-protocol'
import type { HookSet } from '@dsh-hookbridge/runtime'
import type { Context } from './context.ts'
import { lineNear, type Location, locationWriter } from './location.ts'
import type { Workspace } from './workspace.ts'

export interface Fault extends Location {
  /** An error is certain not to work. A warning may be meant. */
  readonly severity: Diagnostic['severity']
  readonly message: string
}

export const hasErrors = (faults: readonly Fault[]): boolean => faults.some(({ severity }) => severity === 'error')

export async function located<Found extends Fault>({ path, ...fault }: Found & Pick<Diagnostic, 'path'>) {
  return { ...fault, line: fault.line ?? (fault.file ? await lineNear(fault.file, path) : undefined) }
}

export const storeFaults = (sets: readonly HookSet[]): string[] => [
  ...new Set(sets.flatMap(({ lineup }) => lineup.admission.faults)),
]

/** What kept a part of the config from being read or from counting. */
export async function loadingFaults({ sets, profile }: Workspace): Promise<Fault[]> {
  const faults: Fault[] = [
    ...(profile?.faults ?? []),
    ...storeFaults(sets).map((message) => ({ severity: 'error' as const, message })),
  ]
  if (profile && sets.length === 0)
    faults.push({ severity: 'error', message: `the profile ${profile.name} has no bridge switched on for these hooks` })
  for (const diagnostic of sets.flatMap(({ lineup }) => lineup.diagnostics)) faults.push(await located(diagnostic))
  return faults
}

/** Puts faults on standard error, for commands whose subject they are not. */
export function warnOf(faults: readonly Fault[], context: Context): void {
  const { err } = context
  const where = locationWriter(context)
  err.print(
    faults.map((fault) => {
      const label = err.paint(fault.severity === 'error' ? 'red' : 'yellow', `${fault.severity}:`)
      return `${label} ${err.text([where(fault), fault.message].filter(Boolean).join(': '))}`
    }),
  )
  if (hasErrors(faults)) err.print('`hookbridge doctor` says how to fix this.')
}
