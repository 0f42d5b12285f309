import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { newUser, snapshot } from './new-user.ts'
import { cloneSnapshot } from './pack-snapshot.ts'
import { run } from './run.ts'

it('shows trust, a block, a rewrite, a formatter and a Stop gate', async () => {
  const { workspace } = await newUser({})
  const clone = workspace.path('clone')
  await cloneSnapshot(snapshot, clone)

  const output = await run([join(clone, 'scripts/demo')], workspace.root, snapshot.env)
  expect(output.match(/[✓✗].*/g)).toEqual([
    '✓ the hooks were held',
    '✓ the hooks were trusted',
    '✓ cc-safety-net stopped a dangerous command',
    '✓ a hook rewrote the command to `git status --short`',
    '✓ a hook formatted the file',
    '✓ a Stop hook sent the model back to work',
    '✓ dsh finished, with the changelog written',
  ])
  expect(output).toContain('BLOCKED by CC Safety Net')
})

it('fails when a hook does not do what the demo says', async () => {
  const { workspace } = await newUser({})
  const example = workspace.path('example')
  cpSync(join(snapshot.checkout, 'examples/demo-project'), example, { recursive: true })
  workspace.write({ 'example/.claude/hooks/format-json.mjs': '' })
  const demo = [process.execPath, join(snapshot.checkout, 'packages/conformance/src/demo/main.ts'), example]
  await expect(run(demo, workspace.root, workspace.env)).rejects.toThrow('✗ expected, but not seen: a hook formatted')
})
