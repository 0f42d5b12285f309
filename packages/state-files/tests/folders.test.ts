import { globSync, utimesSync } from 'node:fs'
import { expect, it } from 'vitest'
import { layOut } from '../../hook-protocol/tests/fixtures.ts'
import { removeOldFiles } from '../src/index.ts'

const DAY_S = 24 * 60 * 60

it('removes files by age, then the oldest until the rest fit', async () => {
  const ages = { ancient: 40, older: 3, old: 2, fresh: 0 }
  const { path } = layOut(Object.fromEntries(Object.keys(ages).map((name) => [`files/session/${name}`, '12345'])))
  for (const [name, days] of Object.entries(ages))
    utimesSync(path(`files/session/${name}`), 0, Date.now() / 1000 - days * DAY_S)
  await removeOldFiles(path('files'), { maxAgeMs: 30 * DAY_S * 1000, maxBytes: 10 })
  expect(globSync('*', { cwd: path('files/session') }).sort()).toEqual(['fresh', 'old'])
})
