import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { AS_AT_HOME, judge, loadScenarios, runDsh, SCENARIOS_DIR } from '../src/index.ts'
import { BEYOND_DSH, BOTH_BRIDGES, SUITES } from '../src/suites.ts'

vi.setConfig({ maxConcurrency: 2 })

const together = { label: 'both bridges, no standby', bridges: BOTH_BRIDGES, config: { ...AS_AT_HOME, standby: false } }
const runs = [
  { folder: 'claude-code', label: 'its bridge alone', ...SUITES['claude-code'] },
  { folder: 'claude-code', ...together },
  { folder: 'codex', label: 'its bridge alone', ...SUITES.codex },
  { folder: 'codex', ...together },
  { folder: 'dsh', label: 'both bridges', ...SUITES.dsh },
  { folder: 'defaults', label: 'both bridges', ...SUITES.defaults },
]

describe.for(runs)('$folder scenarios with $label', ({ folder, bridges, config }) => {
  const plugins = bridges.map((name) => ({ name, config }))
  const scenarios = loadScenarios(join(SCENARIOS_DIR, folder)).filter(({ id }) => !BEYOND_DSH.has(id))

  for (const scenario of scenarios) {
    it.concurrent(`${scenario.id}: ${scenario.title}`, async () => {
      const { failures } = await judge(scenario, (workspace) => runDsh(workspace, { plugins, invariants: true }))
      expect(failures).toEqual([])
    })
  }
})
