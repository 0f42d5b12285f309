import { writeFileSync } from 'node:fs'
import { failedChecks } from './checks.ts'
import type { Trace } from './program.ts'
import type { Scenario } from './scenario.ts'
import { openWorkspace, type Workspace } from './workspace.ts'

export type Driver = (workspace: Workspace) => Promise<Trace>

export interface Judgement {
  failures: string[]
  /** The workspace, if it was kept. It holds `trace.json`. */
  keptAt?: string
}

/** Runs one scenario in a workspace of its own. */
export async function judge(scenario: Scenario, drive: Driver, { keep = false } = {}): Promise<Judgement> {
  const workspace = await openWorkspace(scenario)
  const keptAt = keep ? workspace.root : undefined
  try {
    const trace = await drive(workspace)
    if (keep) writeFileSync(workspace.path('trace.json'), JSON.stringify(trace, null, 1))
    const failures = trace.signal ? [`ended by ${trace.signal}`] : failedChecks(scenario.expect, workspace, trace)
    return { failures, keptAt }
  } catch (error) {
    return { failures: [`could not run: ${String(error)}`], keptAt }
  } finally {
    workspace.close({ keep })
  }
}
