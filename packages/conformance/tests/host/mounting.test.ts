import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { CLAUDE_CODE_BRIDGE, CODEX_BRIDGE } from '../../src/index.ts'
import {
  bash,
  bothBridges,
  call,
  capture,
  CODEX_HOOKS,
  hooks,
  jsonLines,
  mainRequests,
  PROJECT_SETTINGS,
  refuses,
  says,
  test,
  TRUST_ALL,
  USER_SETTINGS,
} from './support.ts'

const counting = {
  [PROJECT_SETTINGS]: hooks({ PreToolUse: 'echo claude >> {{out}}/ran' }),
  [CODEX_HOOKS]: hooks({ PreToolUse: 'echo codex >> {{out}}/ran' }),
}
const sorted = (text = '') => text.trim().split('\n').sort()

describe('one gate', () => {
  test('a dialect that is mounted twice runs once, in any order', async ({ openDsh }) => {
    const dsh = await openDsh({ files: counting, model: [bash('true')] })
    const { stderr } = await dsh.run({ plugins: [...bothBridges().reverse(), ...bothBridges()] })
    expect([sorted(dsh.read('out/ran')), stderr]).toEqual([['claude', 'codex'], ''])
  })

  test('removing the bridge that made the gate leaves the other working, and removing both leaves nothing', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({
      files: counting,
      model: [bash('true'), { text: 'one' }, bash('true'), { text: 'two' }, bash('true')],
    })
    const { stdout } = await dsh.drive(
      `const [claude, codex] = [await ctx.plugin(await import('${CLAUDE_CODE_BRIDGE}'), { trust: 'all' }), await ctx.plugin(await import('${CODEX_BRIDGE}'), { trust: 'all' })]
      const agent = await create(); await say(agent, 'one')
      await claude.dispose(); await say(agent, 'two'); await command(agent, '/hooks')
      await codex.dispose(); await say(agent, 'three')
      console.log('still there:', await ctx.get('commands').execute(agent, '/hooks', [], new AbortController().signal))`,
      { plugins: [] },
    )
    expect(sorted(dsh.read('out/ran'))).toEqual(['claude', 'codex', 'codex'])
    expect(stdout).toMatch(/1 hook[^]*still there: undefined/)
  })

  test('bridges too far apart to share a gate say so', async ({ openDsh }) => {
    const dsh = await openDsh({ files: counting, model: [bash('true')] })
    const { stderr } = await dsh.drive(
      `globalThis[Symbol.for('@dsh-hookbridge/gates')] = { gates: new WeakMap([[ctx.root, new Map([[99, { isClosed: false }]])]]), skills: new WeakMap() }
      await ctx.plugin(await import('${CODEX_BRIDGE}'), { trust: 'all' }); await say(await create(), 'go')`,
      { plugins: [] },
    )
    expect([stderr, dsh.read('out/ran')]).toEqual([expect.stringContaining('too far apart'), 'codex\n'])
  })

  test('a plugin folder has one owner', async ({ openDsh }) => {
    const report = hooks({ Stop: 'echo "$(basename "$CLAUDE_PLUGIN_ROOT") ${CLAUDECODE:-codex}" >> {{out}}/ran' })
    const manifests = {
      'both/.claude-plugin/plugin.json': { name: 'both' },
      'both/.codex-plugin/plugin.json': { name: 'both' },
      'only/.codex-plugin/plugin.json': { name: 'only' },
    }
    const plugins = ['both', 'only', 'none']
    const dsh = await openDsh({
      plugins,
      files: { ...manifests, ...Object.fromEntries(plugins.map((name) => [`${name}/hooks/hooks.json`, report])) },
    })
    await dsh.run()
    expect(sorted(dsh.read('out/ran'))).toEqual(['both 1', 'none 1', 'only codex'])
  })

  test('one process gives each repository its own hooks', async ({ openDsh }) => {
    const files = Object.fromEntries(
      ['a', 'b'].map((name) => [`${name}/.claude/settings.json`, hooks({ UserPromptSubmit: capture(name) })]),
    )
    const dsh = await openDsh({ files })
    await dsh.drive(
      `await Promise.all(['a', 'b'].map(async (name) => say(await create({ cwd: '{{root}}/' + name }), 'for ' + name)))`,
    )
    expect([dsh.payloads('a'), dsh.payloads('b')]).toMatchObject([[{ prompt: 'for a' }], [{ prompt: 'for b' }]])
  })

  test("runs are logged with DSH's own fields only, and the companion refuses a stray record", async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: { matcher: 'Bash', command: refuses('NO') } }) },
      model: [bash('true')],
    })
    const { stdout } = await dsh.drive(`const agent = await create(); await say(agent, 'go')
      try { agent.session.append('hook/invoked', { turn: 1, point: 'Stop', dialect: 'codex', handlerId: 'x' }) } catch (error) { console.log(error.message) }`)
    const shared = { turn: 1, point: 'PreToolUse', handlerId: dsh.events('hook/invoked')[0]?.data.handlerId }
    expect([...dsh.events('hook/invoked'), ...dsh.events('hook/result')].map(({ data }) => data)).toEqual([
      { ...shared, dialect: 'claude-code', matcher: 'Bash' },
      { ...shared, decision: 'block', durationMs: expect.any(Number), exitCode: 2, stderrSummary: 'NO' },
    ])
    expect(stdout).toContain('outside an open turn')
  })

  test('in a long log, every run is still logged in its turn, however the turn ends', async ({ openDsh }) => {
    const model = [bash('true'), { text: 'done' }, bash('true'), { error: 401 }, bash('touch started; sleep 30')]
    const dsh = await openDsh({ files: { [USER_SETTINGS]: hooks({ PreToolUse: 'true' }) }, model })
    await dsh.drive(`const seed = Array.from({ length: 6000 }, (_, seq) => ({ type: 'plan/mode', seq, time: 1, data: { active: false } }))
      const agent = await create({ seed }); await say(agent, 'one'); await say(agent, 'two')
      const done = say(agent, 'three'); await waitFor('started'); agent.cancel({ kind: 'user' }); await done`)
    expect(dsh.events('hook/result').map(({ data }) => data.turn)).toEqual([1, 2, 3])
  })
})

describe('a newer DSH', () => {
  const asNewer = (config: object, more = {}) => ({
    invariants: false,
    plugins: [
      {
        name: join(import.meta.dirname, 'plugins/newer-host.mjs'),
        config: { bridge: CLAUDE_CODE_BRIDGE, config, log: '{{out}}/used', ...more },
      },
    ],
  })

  test('starts on agent/created, and is sent messages with the source of log format 4', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ SessionStart: `${capture('start')}; echo HELLO` }) },
      prompts: ['one', 'two'],
    })
    await dsh.run(asNewer(TRUST_ALL))
    expect(dsh.payloads('start').map(({ source }) => source)).toEqual(['startup', 'resume'])
    const ours = dsh.events('user/message').filter(({ data }) => JSON.stringify(data).includes('HELLO'))
    expect(ours.map(({ data }) => data.source)).toEqual([{ kind: 'plugin:hookbridge' }])
  })

  test('below format 4 the source is the shared plugin kind', async ({ openDsh }) => {
    const dsh = await openDsh({ files: { [USER_SETTINGS]: hooks({ SessionStart: 'echo HELLO' }) } })
    await dsh.run()
    expect(dsh.events('user/message')[0]?.data.source).toEqual({ kind: 'plugin', plugin: 'hookbridge' })
  })

  test('gives a whole transcript from snapshotEvents and tool messages', async ({ openDsh }) => {
    const dsh = await openDsh({ model: [bash('echo BEFORE')] })
    await dsh.run({ plugins: [] })
    dsh.write({
      [USER_SETTINGS]: hooks({ PreToolUse: 'true', Stop: 'cp "$(jq -r .transcript_path)" {{out}}/transcript' }),
    })
    await dsh.run({ ...asNewer(TRUST_ALL), model: [bash('echo AFTER')] })
    const results = jsonLines(dsh.read('out/transcript')).filter((line) => 'toolUseResult' in line)
    expect(results).toMatchObject(
      ['BEFORE\n', 'AFTER\n'].map((content) => ({ message: { content: [{ type: 'tool_result', content }] } })),
    )
  })

  test('runs agent hooks by startActivation without recursing, prompt hooks with toolHistory, and confined hooks by shell.execute', async ({
    openDsh,
  }) => {
    const judges = [
      { type: 'agent', prompt: 'HOOK-PROMPT a' },
      { type: 'prompt', prompt: 'HOOK-PROMPT b' },
    ]
    const dsh = await openDsh({
      approvals: 'ask',
      files: {
        [USER_SETTINGS]: hooks({
          UserPromptSubmit: judges[0] ?? '',
          Stop: judges[1] ?? '',
          PreToolUse: 'echo ran >> ran',
          SubagentStart: 'echo ran >> ran',
        }),
        'project/a': 'a',
      },
      model: [bash('true')],
      hookModel: [call('Read', { file_path: 'a' }), { verdict: { ok: true } }, { verdict: { ok: true } }],
    })
    const { stderr } = await dsh.run(asNewer({ sandboxMode: 'session' }))
    expect([dsh.read('out/used'), dsh.read('project/ran'), stderr]).toEqual([
      'startActivation caller\nshell.execute\ntoolHistory ["history"]\n',
      'ran\n',
      '',
    ])
  })

  test('follows the working directory, and fires CwdChanged', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({
          CwdChanged: capture('moved'),
          Stop: 'echo "$PWD $CLAUDE_PROJECT_DIR" > {{out}}/where',
        }),
        'project/sub/a': '',
      },
      model: [call('Bash', { command: 'true', description: 'enter {{project}}/sub' })],
    })
    await dsh.run(asNewer(TRUST_ALL))
    expect(dsh.payloads('moved')).toMatchObject([{ old_cwd: dsh.project, new_cwd: dsh.path('project/sub') }])
    expect(dsh.read('out/where')).toBe(`${dsh.project}/sub ${dsh.project}\n`)
  })

  test('that lacks something we need is announced loudly', async ({ openDsh }) => {
    const dsh = await openDsh({ files: { [USER_SETTINGS]: hooks({ Stop: says('Stop', {}) }) } })
    const trace = await dsh.run(asNewer(TRUST_ALL, { without: ['steer'] }))
    expect(trace.stderr).toMatch(/WARNING: this DSH lacks agent\.steer/)
    expect(mainRequests(trace)).toHaveLength(1)
  })
})
