import { Bridge, factsAt, HookSession } from '@dsh-hookbridge/runtime'
import { describe, expect, it, vi } from 'vitest'
import { ALL_PARTS } from '../src/dialects.ts'
import { executors } from '../src/trial/executors.ts'
import { hooks, project, SETTINGS } from './fixtures.ts'

const USER_SETTINGS = `~/${SETTINGS}`
const GUARDED = { [USER_SETTINGS]: hooks('UserPromptSubmit', 'if grep -q deploy; then exit 2; fi') }

/** Sends prompts through a session, as a host does. */
async function converse({ cwd, env }: ReturnType<typeof project>, prompts: string[], config = {}) {
  const bridges = ALL_PARTS.map((parts) => new Bridge({ ...parts, executors }, config, env))
  const session = new HookSession({ cwd, tell() {} })
  await session.use(bridges)
  for (const prompt of prompts) await session.judge({ kind: 'prompt', prompt }, { facts: factsAt(cwd) })
  for (const bridge of bridges) await bridge.dispose()
}

describe('log', () => {
  it("shows this project's runs, oldest first, as filtered", async () => {
    const made = project({ ...GUARDED, '../other/.git/HEAD': '' })
    await converse(made, ['hello', 'deploy'])
    const statuses = async (options: string) =>
      (await made.json(`log ${options}`)).runs.map(({ status }: { status: string }) => status)
    expect(await statuses('--since 1h')).toEqual(['ok', 'blocked'])
    expect(await statuses('-n 1')).toEqual(['blocked'])
    expect(await statuses('--status ok')).toEqual(['ok'])
    expect(await statuses('--cwd ../other')).toEqual([])
    expect(await statuses('--cwd ../other --all')).toHaveLength(2)
  })

  it('follows new runs, each once', async () => {
    const made = project(GUARDED)
    await converse(made, ['hello'])
    const [stop, lines] = [new AbortController(), [] as string[]]
    const following = made.cli('log --follow', { signal: stop.signal, stdout: { write: (text) => lines.push(text) } })
    await vi.waitUntil(() => lines.length > 0, 10_000)
    await converse(made, ['deploy'])
    await vi.waitUntil(() => lines.length > 1, 10_000)
    stop.abort()
    expect((await following).code).toBe(0)
    expect(lines.join('').match(/ (ok|blocked) /g)).toEqual([' ok ', ' blocked '])
  })
})

describe('stats', () => {
  it('counts per hook, and gives the wait of an event to its slowest hook', async () => {
    const runs = [
      ['1', 'slow', 90, 'ok'],
      ['1', 'fast', 80, 'failed'],
      ['2', 'fast', 10, 'blocked'],
    ]
    const lines = runs.map(([firing, hook, ms, status]) =>
      JSON.stringify({ version: 1, at: 1, dialect: 'codex', event: 'Stop', command: 'x', firing, hook, ms, status }),
    )
    const { json, cli } = project({ '~/.dsh/hookbridge/history/current.jsonl': `${lines.join('\n')}\n{"torn` })
    expect((await json('stats --all')).hooks).toMatchObject([
      { id: 'slow', runs: 1, share: 0.9 },
      { id: 'fast', runs: 2, failures: 1, blocks: 1, medianMs: 45, slowestMs: 80, share: 0.1 },
    ])
    expect((await cli('stats --all')).stdout).toContain('███████████░  90%')
  })
})

describe('replay', () => {
  it("fires a recorded event at today's hooks", async () => {
    const made = project(GUARDED)
    await converse(made, ['deploy', 'hello'], { recordPayloads: true })
    made.write({ [USER_SETTINGS]: hooks('UserPromptSubmit', 'true') })
    const [{ firing }] = (await made.json('log')).runs
    expect(await made.json(`replay ${firing}`)).toMatchObject({
      verdict: 'pass',
      hooks: [{ payload: { prompt: 'deploy' } }],
      recorded: { runs: [{ status: 'blocked' }] },
    })
    expect((await made.json('replay')).hooks).toMatchObject([{ payload: { prompt: 'hello' } }])
  })

  it('names the setting that it needs', async () => {
    const made = project(GUARDED)
    await converse(made, ['hello'])
    expect(await made.cli('replay')).toMatchObject({ code: 1, stderr: expect.stringContaining('recordPayloads: true') })
  })
})
