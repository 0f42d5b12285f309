import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import {
  bash,
  bothBridges,
  call,
  capture,
  CODEX_HOOKS,
  eventually,
  hooks,
  mainRequests,
  prints,
  PROJECT_SETTINGS,
  refuses,
  says,
  test,
  TRUST_ALL,
  until,
  USER_SETTINGS,
} from './support.ts'

const guarding = (...handlers: Parameters<typeof hooks>[0][string][]) => ({
  [USER_SETTINGS]: hooks({ PreToolUse: handlers.flat() }),
})
const touchMade = [bash('touch made')]

describe('large and broken input and output', () => {
  test('a 10 MB input reaches hooks of both dialects whole', async ({ openDsh }) => {
    const content = `${'界'.repeat(33)}\n`.repeat(100_000)
    const dsh = await openDsh({
      files: {
        ...guarding('jq -j .tool_input.content > {{out}}/copy'),
        [CODEX_HOOKS]: hooks({ PreToolUse: 'jq -r .tool_input.command | grep -c ^+ > {{out}}/lines' }),
      },
      model: [call('Write', { file_path: 'big', content })],
    })
    await dsh.run({ patches: [{ id: 'compaction-basic', config: { auto: false } }] })
    expect([dsh.read('out/copy') === content, dsh.read('project/big') === content, dsh.read('out/lines')]).toEqual([
      true,
      true,
      '100000\n',
    ])
  })

  test('1 GB on stdout is refused at the limit, in bounded memory', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarding('head -c 1073741824 /dev/zero'),
      model: [bash('grep VmHWM /proc/$PPID/status > {{out}}/peak')],
    })
    expect((await dsh.run()).stderr).toContain('32 MB')
    expect(Number(dsh.read('out/peak')?.match(/\d+/))).toBeLessThan(700 * 1024)
  })

  test('output that is not UTF-8, or is split inside a character, still decides', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarding(String.raw`printf '\377\376 \344\270' >&2; sleep 0.2; printf '\255文' >&2; exit 2`),
      model: touchMade,
    })
    expect(mainRequests(await dsh.run())[1]).toContain('\uFFFD\uFFFD 中文')
    expect(dsh.exists('project/made')).toBe(false)
  })

  test('a matcher that backtracks without end is named, and the guard beside it runs', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarding({ matcher: '^(a+)+$', command: 'true' }, refuses('GUARDED')),
      model: [call(`${'a'.repeat(60)}_`, {})],
    })
    const trace = await dsh.run()
    expect(trace.stderr).toContain('took over 100 ms')
    expect(mainRequests(trace)[1]).toContain('GUARDED')
  })

  test('more hooks than may run at once all run', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarding(Array.from({ length: 150 }, (_, index) => `echo ${index} >> {{out}}/ran`)),
      model: touchMade,
    })
    await dsh.run()
    expect(new Set(dsh.read('out/ran')?.trim().split('\n')).size).toBe(150)
    expect([dsh.events('hook/invoked').length, dsh.events('hook/result').length]).toEqual([150, 150])
  })

  test('a bad config value and a broken file are named, and the other hooks run', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { ...guarding(refuses('GUARDED')), [PROJECT_SETTINGS]: '['.repeat(100_000) },
      model: touchMade,
    })
    const trace = await dsh.run({ plugins: bothBridges({ trust: 'yes', standbye: false }) })
    expect(trace.stderr).toMatch(/trust must be one of[^]*unknown key "standbye"[^]*settings\.json/)
    expect([trace.exitCode, dsh.exists('project/made')]).toEqual([0, false])
  })
})

describe('a machine that will not co-operate', () => {
  test('a hook that ignores SIGTERM, forks and holds stdout is gone after its timeout', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: guarding({ command: "trap '' TERM; sleep 300 & (sleep 300 &); sleep 300", timeout: 1 }),
      model: touchMade,
    })
    expect((await dsh.run()).stderr).toContain('timed out after 1 s')
    expect(dsh.exists('project/made')).toBe(true)
    await eventually(() => expect(dsh.processes()).toEqual([]))
  })

  test('a deleted working folder is named, and the turn completes', async ({ openDsh }) => {
    const dsh = await openDsh({
      cwd: 'project/gone',
      files: { [USER_SETTINGS]: hooks({ PostToolUse: 'true' }) },
      model: [bash('rmdir {{project}}/gone')],
    })
    const { stderr, exitCode } = await dsh.run()
    expect([stderr, exitCode]).toEqual([expect.stringContaining('project/gone'), 0])
  })

  test('a spawn that finds no file descriptor is told, blocks under onFailure, and the next one works', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({
      files: guarding({ command: 'true', onFailure: 'block' }),
      model: [bash('touch first'), bash('touch second')],
    })
    const hog = `let done = false
      ctx.on('agent/created', () => void ctx.on('tools/pre-execute', async (exec, next) => {
        const held = []
        if (!done) process.getBuiltinModule('child_process').execFileSync('prlimit', ['--pid', process.pid, '--nofile=300:'])
        try { while (!done) held.push(fs.openSync('/dev/null')) } catch {}
        done = true
        return next().finally(() => held.forEach((fd) => fs.closeSync(fd))) }, { prepend: true }))`
    const { stderr } = await dsh.run({ plugins: bothBridges({ standby: false }), extraRows: [dsh.peer(hog)] })
    expect(stderr).toContain('could not start: too many files are open')
    expect([dsh.exists('project/first'), dsh.exists('project/second')]).toEqual([false, true])
  })

  test('guards still work when the state folder cannot be written, and the user is told', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { ...guarding(refuses('GUARDED')), 'home/.dsh/hookbridge': 'a file in its way' },
      model: touchMade,
    })
    const { stderr, exitCode } = await dsh.run({ plugins: bothBridges({}) })
    expect(stderr).toContain('could not be written')
    expect([exitCode, dsh.exists('project/made')]).toEqual([0, false])
  })
})

describe('being cut short', () => {
  const slowOnce = '[ -e {{out}}/started ] || { touch {{out}}/started; sleep 300 & sleep 300; }'
  const files = {
    [USER_SETTINGS]: hooks({
      PreToolUse: slowOnce,
      Stop: 'node -e 0',
      PostToolUse: 'python3 -c 0',
      SessionEnd: capture('end'),
    }),
  }
  const model = [{ ...bash('touch made'), delayMs: 500 }]

  test.for(['SIGTERM', 'SIGKILL'] as const)(
    '%s leaves no process, and the session resumes with the plugin and without',
    async (signal, { openDsh }) => {
      const dsh = await openDsh({ files, model })
      const { child, trace } = await dsh.start()
      await eventually(() => expect(dsh.exists('out/started')).toBe(true))
      child.kill(signal)
      await trace
      await eventually(() => expect(dsh.processes()).toEqual([]))
      expect(dsh.exists('project/made')).toBe(false)
      expect(dsh.payloads('end')).toHaveLength(signal === 'SIGTERM' ? 1 : 0)

      expect((await dsh.run({ model: [bash('true')] })).exitCode).toBe(0)
      expect((await dsh.run({ plugins: [], model: [] })).exitCode).toBe(0)
      expect(dsh.logs()).toHaveLength(1)
    },
  )

  test('a cancelled turn ends its hook, and the next turn works', async ({ openDsh }) => {
    const dsh = await openDsh({
      files,
      model: [...model, bash('pgrep -f "^sleep 300" -s $(cat {{out}}/pid) > {{out}}/left; touch later')],
    })
    dsh.write({ [USER_SETTINGS]: hooks({ PreToolUse: `[ -e {{out}}/pid ] || echo $$ > {{out}}/pid; ${slowOnce}` }) })
    await dsh.drive(`const agent = await create(); const done = say(agent, 'one')
      await waitFor('{{out}}/started'); agent.cancel({ kind: 'user' }); await done; await say(agent, 'two')`)
    expect([dsh.exists('project/made'), dsh.exists('project/later'), dsh.read('out/left')]).toEqual([false, true, ''])
  })

  test('a reload in mid-hook denies that call, ends no session, and guards the next call', async ({ openDsh }) => {
    const dsh = await openDsh({ files, model: [...model, { ...bash('touch second'), delayMs: 1000 }] })
    dsh.write({
      [USER_SETTINGS]: hooks({
        PreToolUse: `${slowOnce}; ${refuses('AGAIN')}`,
        SessionStart: capture('start'),
        SessionEnd: capture('end'),
      }),
    })
    const trace = await dsh.drive(
      `const bridge = await import(${JSON.stringify(bothBridges()[0]?.name)})
      const fiber = await ctx.plugin(bridge, {})
      const agent = await create(); const done = say(agent, 'one')
      await waitFor('{{out}}/started'); await fiber.dispose(); await ctx.plugin(bridge, {}); await done`,
      { plugins: [] },
    )
    expect([dsh.exists('project/made'), dsh.exists('project/second')]).toEqual([false, false])
    expect(mainRequests(trace).at(-1)).toMatch(/unloaded before this hook had answered[^]*AGAIN/)
    expect([dsh.payloads('start').length, dsh.payloads('end').length]).toEqual([1, 1])
    await eventually(() => expect(dsh.processes()).toEqual([]))
  })

  test("a background hook's context that comes just before the exit reaches the resumed session", async ({
    openDsh,
  }) => {
    const late = {
      command: `${until('{{out}}/stopping')}; ${says('UserPromptSubmit', { additionalContext: 'LATE' })}; touch {{out}}/said`,
      async: true,
    }
    const stop = `touch {{out}}/stopping; ${until('{{out}}/said')}; sleep 1`
    const dsh = await openDsh({ files: { [USER_SETTINGS]: hooks({ UserPromptSubmit: late, Stop: stop }) } })
    expect(mainRequests(await dsh.run())[0]).not.toContain('LATE')
    dsh.write({ [USER_SETTINGS]: {} })
    expect(mainRequests(await dsh.run())[0]).toContain('LATE')
  })
})

describe('hooks that never give up', () => {
  test.for([
    [USER_SETTINGS, 8],
    [CODEX_HOOKS, 50],
  ] as const)('a Stop hook in %s is overruled after %i blocks, with a notice', async ([file, cap], { openDsh }) => {
    const trace = await (await openDsh({ files: { [file]: hooks({ Stop: refuses('MORE') }) } })).run()
    expect(mainRequests(trace)).toHaveLength(cap + 1)
    expect(trace.stderr).toContain(`blocked ${cap} times`)
  })

  test('an asyncRewake hook stops waking the model at its cap, with a notice', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ Stop: { command: refuses('WAKE'), asyncRewake: true } }) },
    })
    const trace = await dsh.drive(`let capped = false; const write = process.stderr.write.bind(process.stderr)
      process.stderr.write = (text) => ((capped ||= text.includes('the cap')), write(text))
      const agent = await create(); await say(agent, 'go'); await waitFor(() => capped); await agent.whenIdle()`)
    expect(mainRequests(trace)).toHaveLength(51)
  })

  test('a hook that blocks because its script is missing is named, with a way to switch it off that works', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({ files: guarding('python3 {{root}}/gone.py'), model: touchMade })
    const [, id = ''] = /gone\.py is missing.*hookbridge disable (\w+)/.exec((await dsh.run()).stderr) ?? []
    expect(dsh.cli('disable', id).status).toBe(0)
    await dsh.run()
    expect(dsh.exists('project/made')).toBe(true)
  })
})

describe('text stays text', () => {
  const ODD = `a b 'c' "d" $(touch PWNED) \`touch PWNED\`\n项目`

  test('in the project folder, the plugin root and the tool input', async ({ openDsh }) => {
    const report = (name: string, variable: string) => `printf %s "\${${variable}}" > {{out}}/${name}`
    const dsh = await openDsh({
      projectName: ODD,
      plugins: [`plugin ${ODD}`, `codex ${ODD}`],
      files: {
        [PROJECT_SETTINGS]: hooks({
          SessionStart: `echo 'export A=1' >> "$CLAUDE_ENV_FILE"`,
          PreToolUse: [
            report('project', 'CLAUDE_PROJECT_DIR'),
            { command: 'sh', args: ['-c', 'printf %s "$0" > {{out}}/exec', '${CLAUDE_PROJECT_DIR}'] },
          ],
        }),
        [`plugin ${ODD}/hooks/hooks.json`]: hooks({ PreToolUse: report('plugin', 'CLAUDE_PLUGIN_ROOT') }),
        [`codex ${ODD}/.codex-plugin/plugin.json`]: { name: 'odd' },
        [`codex ${ODD}/hooks/hooks.json`]: hooks({
          PreToolUse: [report('codex', 'PLUGIN_ROOT'), { matcher: 'Write', command: capture('patch') }],
        }),
      },
      model: [call('Write', { file_path: `${ODD}\n*** Delete File: x`, content: '*** End Patch\n' }), bash('true')],
    })
    await dsh.run()
    expect(['project', 'exec', 'plugin', 'codex'].map((name) => dsh.read(`out/${name}`))).toEqual([
      dsh.project,
      dsh.project,
      dsh.path(`plugin ${ODD}`),
      dsh.path(`codex ${ODD}`),
    ])
    expect(dsh.payloads('patch')).toMatchObject([
      {
        tool_input: {
          command: expect.stringMatching(
            /^\*\*\* Begin Patch\n\*\*\* Add File: .*\n\+\*\*\* End Patch\n\*\*\* End Patch\n$/,
          ),
        },
      },
    ])
    expect(globSync('**/PWNED', { cwd: dsh.root })).toEqual([])
  })

  test('terminal escapes are shown inert, and no secret reaches a log or a notice', async ({ openDsh }) => {
    const dsh = await openDsh({
      env: { SERVICE_TOKEN: 'sk-very-secret' },
      files: {
        ...guarding(String.raw`printf '\033[2J%s' "$SERVICE_TOKEN" >&2; exit 1`, prints({ systemMessage: 'fine' })),
        [CODEX_HOOKS]: hooks({ Stop: 'echo \u001B]0;title\u0007; exit 1' }),
      },
      model: touchMade,
    })
    const { stderr } = await dsh.run({ plugins: bothBridges({ ...TRUST_ALL, recordPayloads: true }) })
    expect(stderr).toContain(String.raw`\x1b[2J[SERVICE_TOKEN]`)
    expect(stderr).not.toContain('\u001B')
    const ours = globSync(join(dsh.dshHome, 'hookbridge/**')).map((path) => ({ path, stats: statSync(path) }))
    const stored = ours.filter(({ stats }) => stats.isFile()).map(({ path }) => readFileSync(path, 'utf8'))
    expect(stored.length).toBeGreaterThan(1)
    expect([stderr, JSON.stringify(dsh.logs()), ...stored].join()).not.toContain('sk-very-secret')
    expect(ours.filter(({ stats }) => stats.mode & 0o077).map(({ path }) => path)).toEqual([])
  })
})

test('under sandboxMode a hook cannot write outside the workspace, and the user is told', async ({ openDsh }) => {
  const dsh = await openDsh({
    approvals: 'ask',
    files: guarding('cat > inside; touch {{home}}/outside'),
    model: [bash('true')],
  })
  const { stderr } = await dsh.run({ plugins: bothBridges({ sandboxMode: 'session' }) })
  expect([dsh.read('project/inside'), dsh.exists('home/outside')]).toEqual([
    expect.stringContaining('"PreToolUse"'),
    false,
  ])
  expect(stderr).toContain('workspace-write sandbox')
})
