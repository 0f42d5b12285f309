import { realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { setUp } from './fixtures.ts'

it("leaves Node following links, as the host's next import needs", async () => {
  const { cwd, run } = setUp({ 'real/file': '' })
  symlinkSync(join(cwd, 'real'), join(cwd, 'link'))
  // The module loader passes a cache of the folders that it has seen, under a symbol of its own.
  const seen = new Map<string, string>()
  const withCache = new Proxy({}, { get: (_target, key) => (typeof key === 'symbol' ? seen : undefined) })
  realpathSync(join(cwd, 'real/file'), withCache)

  await run('true')

  expect(realpathSync(join(cwd, 'link/file'), withCache)).toBe(join(cwd, 'real/file'))
})
