import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { newUser, snapshot, tarballOf } from './new-user.ts'
import { run } from './run.ts'

const IMPORTED = ['hook-protocol', 'dialect-claude-code', 'cc-loader', 'executor-command']
const NEEDED_BY_THOSE = ['loader-kit', 'shell-words', 'state-files']

it('runs and type-checks the library example against the packed packages, with no DSH', async () => {
  const { workspace, npm } = await newUser({ files: { 'app/package.json': { type: 'module' } } })
  const app = workspace.path('app')
  cpSync(join(snapshot.checkout, 'examples/library'), app, { recursive: true })
  await npm('app', 'install', ...[...IMPORTED, ...NEEDED_BY_THOSE].map((name) => tarballOf(`packages/${name}`)))
  expect(existsSync(join(app, 'node_modules/@deepseek-ai'))).toBe(false)

  const ask = (command: string) => run([process.execPath, 'main.ts', 'project', command], app, workspace.env)
  expect(await ask('git push --force')).toBe('deny: No force pushes.\n')
  expect(await ask('git status')).toBe('no objection\n')

  const tools = join(snapshot.checkout, 'node_modules')
  expect(await run([join(tools, '.bin/tsc'), '--typeRoots', join(tools, '@types')], app, workspace.env)).toBe('')
})
