import { join } from 'node:path'
import { runDsh } from '../hosts/dsh/run.ts'
import { BOTH_BRIDGES } from '../suites.ts'
import type { Workspace } from '../workspace.ts'
import type { Probe } from './probe-plugin.ts'

const MINUTE_MS = 60_000

/** What `probe-plugin.ts` measures in a real DSH. */
export async function probeDsh<Figures>(
  workspace: Workspace,
  probe: Partial<Probe>,
  env: Record<string, string> = {},
): Promise<Figures> {
  const { stdout, stderr } = await runDsh(workspace, {
    extraRows: [
      { id: 'bench', name: join(import.meta.dirname, 'probe-plugin.ts'), config: { bridges: BOTH_BRIDGES, ...probe } },
    ],
    patches: [{ id: 'headless-runner', disabled: true }],
    resume: false,
    limitMs: (probe.soak ? 20 : 1) * MINUTE_MS,
    env: { NODE_OPTIONS: '--expose-gc', ...env },
  })
  if (stderr.trim()) throw new Error(stderr)
  return JSON.parse(stdout) as Figures
}
