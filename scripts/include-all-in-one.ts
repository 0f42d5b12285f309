// Changesets follows dependencies, and the all-in-one has none: it bundles the packages. So before versions are raised,
// each change to a bundled package is repeated for it.
import { readChangesets } from '@changesets/read'
import { writeChangeset } from '@changesets/write'

const ALL_IN_ONE = 'dsh-hookbridge'
const NOT_BUNDLED = ['@dsh-hookbridge/invariant', '@dsh-hookbridge/conformance']
const LARGEST_FIRST = ['major', 'minor', 'patch'] as const

for (const { summary, releases } of await readChangesets('.')) {
  if (releases.some(({ name }) => name === ALL_IN_ONE)) continue
  const bundled = releases.filter(({ name }) => !NOT_BUNDLED.includes(name))
  const type = LARGEST_FIRST.find((size) => bundled.some((release) => release.type === size))
  if (type) await writeChangeset({ summary, releases: [{ name: ALL_IN_ONE, type }] }, '.', { format: false })
}
