import { globSync, statSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { hooksFile } from '../../hook-protocol/tests/fixtures.ts'
import { parseConfig } from '../src/config.ts'
import { History } from '../src/history.ts'
import { configFor, inert, readHistory, type RunRecord } from '../src/index.ts'
import { PARTS, workplace } from './sessions.ts'

const USER = 'home/.claude/settings.json'
const pre = (...commands: string[]) => hooksFile('PreToolUse', ...commands)
const says = (output: object) =>
  `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } })}'`

async function recordsIn(stateDir: string): Promise<RunRecord[]> {
  const records = []
  for await (const record of readHistory(stateDir)) records.push(record)
  return records
}

describe('config', () => {
  it('names an unknown key and a bad value, and falls back on the safe side', () => {
    const { config, problems } = parseConfig({ trust: true, sandboxMode: 'confined', pluginDir: 'x', standby: false })
    expect(config).toMatchObject({ trust: 'ask', sandboxMode: 'session', standby: false })
    expect(problems).toEqual([
      expect.stringMatching(/^trust must be/),
      expect.stringMatching(/^sandboxMode must be/),
      expect.stringMatching(/^unknown key "pluginDir"/),
    ])
  })

  it('is shared out between the bridges of the all-in-one', () => {
    const shared = { trust: 'all', configPath: '.codex/more.json', codexHome: '/c', 'claude-code': { trust: 'user' } }
    expect(PARTS.map((parts) => configFor(parts, PARTS, shared))).toEqual([
      { trust: 'user' },
      { trust: 'all', configPath: '.codex/more.json', codexHome: '/c' },
    ])
  })
})

describe('the user is told', () => {
  it('of a block every time, of a failure and a rewrite once, and of a quiet success never', async () => {
    const { call, told } = await workplace({
      [USER]: pre('true', 'exit 1', says({ updatedInput: { command: 'x' } }), 'echo NO >&2; exit 2'),
    }).open()
    await call()
    await call()
    expect(told.map((text) => /exited with code 1|rewrote|blocked bash/.exec(text)?.[0])).toEqual([
      'exited with code 1',
      'rewrote',
      'blocked bash',
      'blocked bash',
    ])
  })

  it('in text that no terminal acts on', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: 'binary' }), (text) => {
        expect(inert(text)).not.toMatch(/[^\P{Cc}\n\t]|\u202E/u)
      }),
    )
  })
})

describe('two dialects', () => {
  it("an allow for the call as written does not carry over to the other's rewrite", async () => {
    const files = {
      [USER]: pre(says({ permissionDecision: 'allow' })),
      'home/.codex/hooks.json': pre(says({ permissionDecision: 'allow', updatedInput: { command: 'other' } })),
    }
    const verdict = await (await workplace(files).open('project', { trust: 'all' })).call()
    expect([verdict.decision, verdict.call?.args.command, verdict.runs.length]).toEqual([undefined, 'other', 3])
  })
})

describe('history', () => {
  it('holds no payload, and nothing that a hook printed, unless asked to', async () => {
    const { open, path } = workplace({ [USER]: pre('cat >&2; exit 1', 'cat >&2; exit 2') })
    const recorded = async (config: object) => {
      const { call, bridges } = await open('project', config)
      await call('PRIVATE')
      await bridges[0]?.history.flush()
      return JSON.stringify((await recordsIn(path('home/.dsh/hookbridge'))).slice(0, 2))
    }
    expect(await recorded({})).toMatch(/^(?!.*PRIVATE).*"status":"blocked".*"status":"failed"/)
    expect(await recorded({ recordPayloads: true })).toContain('"command":"PRIVATE"')
  })

  it('stays bounded, and keeps the newest runs', async () => {
    const { path } = workplace({})
    const history = new History(path('state'))
    for (let at = 0; at < 40; at++) {
      history.add(() => ({ at, command: 'x'.repeat(1024 * 1024) }) as RunRecord)
      await history.flush()
    }
    const bytes = globSync(path('state/history/*')).reduce((sum, file) => sum + statSync(file).size, 0)
    expect(bytes).toBeLessThan(17 * 1024 * 1024)
    expect((await recordsIn(path('state'))).slice(0, 6).map(({ at }) => at)).toEqual([39, 38, 37, 36, 35, 34])
  })

  it('opens records of format 1 past a torn line', async () => {
    const record = {
      version: 1,
      firing: 'f',
      at: 1,
      session: 's',
      project: '/p',
      dialect: 'codex',
      event: 'Stop',
      hook: 'h',
      command: 'c',
      status: 'ok',
      ms: 1,
    }
    const { path } = workplace({ 'state/history/current.jsonl': `{"version":1,"fir\n${JSON.stringify(record)}\n` })
    expect(await recordsIn(path('state'))).toEqual([record])
  })
})
