// Checks each tarball in dist/ as a user would get it.
import { spawnSync } from 'node:child_process'
import { globSync } from 'node:fs'
import { join } from 'node:path'

const tarballs = globSync(join(import.meta.dirname, '../dist/*.tgz'))
if (tarballs.length === 0) throw new Error('dist/ holds no tarball: run scripts/pack')

function fail(tarball: string, problem: string): void {
  console.error(`${tarball}: ${problem}`)
  process.exitCode = 1
}

function outputOf(tarball: string, program: string, ...options: string[]): string {
  const { status, stdout, stderr, error } = spawnSync(program, [...options, tarball], { encoding: 'utf8' })
  if (status !== 0) fail(tarball, `${program} failed\n${error?.message ?? stdout + stderr}`)
  return stdout ?? ''
}

for (const tarball of tarballs) {
  outputOf(tarball, 'publint', 'run', '--strict')
  outputOf(tarball, 'attw', '--profile', 'esm-only', '--no-definitely-typed')
  const files = outputOf(tarball, 'tar', '-tzf').split('\n')
  for (const needed of ['README.md', 'LICENSE', 'lib/index.d.ts'])
    if (!files.includes(`package/${needed}`)) fail(tarball, `${needed} is missing`)
  for (const file of files) if (file.includes('__pycache__')) fail(tarball, `${file} does not belong in it`)
}
