import { globSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { manifestOf, newUser, snapshot } from './new-user.ts'
import { cloneSnapshot } from './pack-snapshot.ts'
import { run } from './run.ts'

/** Raises versions for one changeset, in a clone of its own, and gives the folders whose version changed. */
async function releaseOf(name: string) {
  const { workspace } = await newUser({})
  const clone = workspace.path('clone')
  await cloneSnapshot(snapshot, clone)
  symlinkSync(join(snapshot.checkout, 'node_modules'), join(clone, 'node_modules'))
  for (const waiting of globSync(join(clone, '.changeset/*.md'))) rmSync(waiting)
  workspace.write({ 'clone/.changeset/change.md': `---\n'${name}': patch\n---\n\nMARK-CHANGE\n` })
  await run(['pnpm', 'release:version'], clone, snapshot.env)

  const versionIn = (folder: string) => JSON.parse(readFileSync(join(clone, folder, 'package.json'), 'utf8')).version
  const folders = ['.', ...globSync('packages/*', { cwd: clone })]
  const raised = folders.filter((folder) => versionIn(folder) !== manifestOf(folder).version)
  return { raised, changelog: workspace.read('clone/CHANGELOG.md') }
}

it('releases the all-in-one with a package that it bundles, and no other', async () => {
  const { raised, changelog } = await releaseOf('@dsh-hookbridge/executor-http')
  expect(raised).toEqual(['.', 'packages/executor-http'])
  expect(changelog).toContain('MARK-CHANGE')
})

it('releases a package that is not bundled on its own', async () => {
  expect((await releaseOf('@dsh-hookbridge/invariant')).raised).toEqual(['packages/invariant'])
})
