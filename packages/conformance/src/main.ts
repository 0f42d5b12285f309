import { existsSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import { parseArgs } from 'node:util'
import { runDsh } from './hosts/dsh/run.ts'
import { judge, type Driver } from './judge.ts'
import { installOriginal, ORIGINALS } from './originals.ts'
import { loadScenarios, SCENARIOS_DIR } from './scenario.ts'
import { BEYOND_DSH, SUITES, type Suite } from './suites.ts'

const USAGE = `usage: scripts/conformance --host dsh|claude|codex [--install DIR] [--plugin ENTRY]... [--plugin-config JSON]
                           [--invariants] [--only REGEX] [--jobs N] [--keep] [SCENARIOS...]`

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    host: { type: 'string' },
    install: { type: 'string' },
    plugin: { type: 'string', multiple: true },
    'plugin-config': { type: 'string' },
    invariants: { type: 'boolean' },
    only: { type: 'string', default: '' },
    jobs: { type: 'string', default: '1' },
    keep: { type: 'boolean' },
  },
})
const { host, keep, invariants } = options
const jobs = Number(options.jobs)
if ((host !== 'dsh' && host !== 'claude' && host !== 'codex') || !(jobs >= 1)) {
  console.error(USAGE)
  process.exit(2)
}
const original = host === 'dsh' ? undefined : ORIGINALS[host]
const install = options.install === undefined ? undefined : resolve(options.install)

function dshDriver(path: string): Driver {
  const suites: Record<string, Suite> = SUITES
  const suite =
    path
      .split(sep)
      .slice(-2)
      .map((folder) => suites[folder])
      .findLast(Boolean) ?? SUITES.dsh
  const names = options.plugin?.flatMap((list) => list.split(',')) ?? suite.bridges
  const json = options['plugin-config']
  const config = json === undefined ? suite.config : (JSON.parse(json) as object | object[])
  const plugins = names.map((name, index) => ({
    name: existsSync(name) ? resolve(name) : name,
    config: Array.isArray(config) ? (config[index] as object) : config,
  }))
  return (workspace) => runDsh(workspace, { plugins, install, invariants })
}

function driverFor(path: string): Driver {
  if (!original) return dshDriver(path)
  const folder = install ?? installOriginal(original)
  return (workspace) => original.run(workspace, folder)
}

const defaultPaths = (original ? [original.folder] : Object.keys(SUITES)).map((folder) => join(SCENARIOS_DIR, folder))
const queue = (positionals.length > 0 ? positionals : defaultPaths)
  .flatMap((path) => {
    const drive = driverFor(resolve(path))
    return loadScenarios(path).map((scenario) => ({ scenario, drive }))
  })
  .filter(({ scenario }) => new RegExp(options.only).test(scenario.id))
  .values()
const tally = { passed: 0, failed: 0, skipped: 0 }

async function work(): Promise<void> {
  for (const { scenario, drive } of queue) {
    if (!original && !install && BEYOND_DSH.has(scenario.id)) {
      tally.skipped++
      console.log(`skip ${scenario.id}: ${BEYOND_DSH.get(scenario.id)}`)
      continue
    }
    const { failures, keptAt } = await judge(scenario, drive, { keep })
    const passed = failures.length === 0
    tally[passed ? 'passed' : 'failed']++
    const heading = `${passed ? 'ok  ' : 'FAIL'} ${scenario.id}${keptAt ? ` (kept in ${keptAt})` : ''}`
    console.log([heading, ...failures].join('\n       '))
  }
}

await Promise.all(Array.from({ length: jobs }, work))
console.log(`${tally.passed} passed, ${tally.failed} failed, ${tally.skipped} skipped`)
process.exitCode = tally.failed > 0 || tally.passed === 0 ? 1 : 0
