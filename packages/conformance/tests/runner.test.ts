import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import * as runner from '../src/index.ts'
import { BEYOND_DSH, SUITES } from '../src/suites.ts'

async function open(setup: runner.Setup) {
  const workspace = await runner.openWorkspace(setup)
  onTestFinished(() => workspace.close())
  return workspace
}

it('gives every scenario an id of its own, and skips only ids that exist', () => {
  const scenarios = Object.keys(SUITES).flatMap((folder) => runner.loadScenarios(join(runner.SCENARIOS_DIR, folder)))
  const ids = scenarios.map(({ id }) => id)
  expect(ids).toEqual([...new Set(ids)])
  expect(ids).toEqual(expect.arrayContaining([...BEYOND_DSH.keys()]))
})

it('runs DSH in a project with an odd name, resumes the session and reads its log', async () => {
  const workspace = await open({
    projectName: 'my "项目" $&',
    mcp: true,
    model: [
      { tools: [{ name: 'Write', input: { file_path: '{{project}}/made', content: 'text' } }] },
      { tools: [{ name: 'mcp__probe__echo', arguments: '{ "text": "raw" }' }] },
      { reasoning: 'MARK-THOUGHT', text: 'MARK-FIRST', usage: { input: 123, output: 45 } },
    ],
  })
  expect(await runner.runDsh(workspace)).toMatchObject({ exitCode: 0, stdout: 'MARK-FIRST\n' })
  expect(workspace.read('project/made')).toBe('text')
  expect(workspace.read('out/mcp.jsonl')).toContain('raw')

  const resumed = await runner.runDsh(workspace, { prompts: ['again'], model: [], mcp: false })
  expect(resumed.requests.at(-1)?.text).toContain('MARK-FIRST')

  const logs = runner.readSessionLogs(workspace)
  expect(logs.map(({ header }) => header.cwd)).toEqual([workspace.project])
  expect(logs[0]?.events.filter(({ type }) => type === 'turn/end')).toHaveLength(2)
  expect(JSON.stringify(logs)).toContain('MARK-THOUGHT')
  expect(JSON.stringify(logs)).toContain('"inputTokens":123')
})

it('hands over a running DSH to be signalled', async () => {
  const dsh = await runner.startDsh(await open({ model: [{ text: 'late', delayMs: 60_000 }] }))
  await vi.waitUntil(() => dsh.requests.length > 0, { timeout: 50_000 })
  dsh.child.kill('SIGKILL')
  expect(await dsh.trace).toMatchObject({ exitCode: null, signal: 'SIGKILL' })
})

it('fails a scenario whose hook did not run', async () => {
  const scenario = { id: 'bare', title: 'No plugin runs no hook.', expect: [{ payload: 'out/h.jsonl' }] }
  const { failures } = await runner.judge(scenario, runner.runDsh)
  expect(failures).toEqual(['{"payload":"out/h.jsonl"}: the hook did not run'])
})
