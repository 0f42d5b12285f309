import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { hurried, latency } from './latency.ts'
import { commandLine, overheads } from './overheads.ts'
import { soak } from './soak.ts'
import { standbyShares } from './standby-shares.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { originals: { type: 'string' }, configs: { type: 'string', default: '.' } },
})

const BENCHMARKS = new Map<string, () => Promise<void>>([
  ['latency', () => latency(values.originals)],
  ['hurried', hurried],
  ['overheads', overheads],
  ['cli', commandLine],
  ['soak', soak],
  ['shares', () => standbyShares(values.configs)],
])

const names = positionals.length > 0 ? positionals : ['latency', 'hurried', 'overheads', 'cli']
if (!names.every((name) => BENCHMARKS.has(name))) {
  console.error(`usage: pnpm bench [${[...BENCHMARKS.keys()].join('|')}]... [--originals DIR] [--configs DIR]`)
  process.exit(2)
}
console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, ${process.platform}`)
for (const name of names) await BENCHMARKS.get(name)?.()
