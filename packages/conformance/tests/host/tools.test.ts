import { spawnSync } from 'node:child_process'
import { describe, expect } from 'vitest'
import {
  bash,
  call,
  capture,
  CODEX_HOOKS,
  hooks,
  mainRequests,
  prints,
  refuses,
  says,
  test,
  until,
  USER_SETTINGS,
} from './support.ts'

const rewrite = (updatedInput: object, more = {}) => says('PreToolUse', { updatedInput, ...more })
const REWRITE = rewrite({ command: 'touch rewritten' })
const approver = `ctx.on('approval/request', (request) => {
  fs.appendFileSync('{{out}}/asked.jsonl', JSON.stringify({ reason: request.reason, callId: request.callId ?? null }) + '\\n')
  return 'allowed-once' })`

describe('rewrites', () => {
  test('one hook rewrites while another asks: the rewritten call is shown and run', async ({ openDsh }) => {
    const ask = says('PreToolUse', { permissionDecision: 'ask', permissionDecisionReason: 'SURE?' })
    const dsh = await openDsh({
      approvals: 'ask',
      files: { [USER_SETTINGS]: hooks({ PreToolUse: [REWRITE, ask] }) },
      model: [bash('touch original')],
    })
    await dsh.run({ extraRows: [dsh.peer(approver)] })
    expect(dsh.payloads('asked')).toEqual([
      { callId: null, reason: expect.stringMatching(/SURE\?[^]*touch rewritten/) },
    ])
    expect([dsh.exists('project/rewritten'), dsh.exists('project/original')]).toEqual([true, false])
  })

  test('a rewritten call that leaves the sandbox is shown as it will run', async ({ openDsh }) => {
    const dsh = await openDsh({
      approvals: 'ask',
      files: { [USER_SETTINGS]: hooks({ PreToolUse: REWRITE }) },
      model: [bash('touch original')],
    })
    await dsh.run({ extraRows: [dsh.peer(approver)] })
    expect(dsh.payloads('asked')).toEqual([{ callId: null, reason: expect.stringContaining('touch rewritten') }])
  })

  test("DSH's own policies judge the rewritten call", async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({
          PreToolUse: rewrite({ command: 'touch rewritten' }, { permissionDecision: 'allow' }),
        }),
      },
      model: [bash('true')],
    })
    const policy = `ctx.on('tools/pre-execute', (exec, next) => exec.arguments.command.includes('touch') ? { kind: 'deny', reason: 'POLICY' } : next())`
    const trace = await dsh.run({ extraRows: [dsh.peer(policy)] })
    expect(mainRequests(trace)[1]).toContain('POLICY')
    expect(dsh.exists('project/rewritten')).toBe(false)
  })

  test('a policy that asks judges again a call that PermissionRequest rewrote', async ({ openDsh }) => {
    const answer = says('PermissionRequest', {
      decision: { behavior: 'allow', updatedInput: { command: 'touch rewritten' } },
    })
    const dsh = await openDsh({
      approvals: 'ask',
      files: { [USER_SETTINGS]: hooks({ PermissionRequest: answer }) },
      model: [bash('echo hi')],
    })
    const policy = `ctx.on('tools/pre-execute', (exec) => ({ kind: exec.arguments.command.includes('touch') ? 'deny' : 'ask', reason: 'POLICY' }))`
    const trace = await dsh.run({ extraRows: [dsh.peer(policy)] })
    expect(mainRequests(trace)[1]).toContain('POLICY')
    expect(dsh.exists('project/rewritten')).toBe(false)
  })

  test('if the host refuses a rewrite, the call is denied', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: REWRITE }) },
      model: [bash('touch original')],
    })
    const freezer = `ctx.on('agent/created', () => void ctx.on('tools/pre-execute', (exec, next) => {
      Object.defineProperty(exec, 'arguments', { writable: false }); return next() }, { prepend: true }))`
    const { stderr } = await dsh.run({ extraRows: [dsh.peer(freezer)] })
    expect([dsh.exists('project/rewritten'), dsh.exists('project/original')]).toEqual([false, false])
    expect(stderr).toContain('could not be applied')
  })

  test('a plugin that answers ahead of the gate does not get a call past its guards', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: refuses('GUARDED') }) },
      model: [bash('touch made')],
    })
    const jumper = `ctx.on('agent/created', () => void ctx.on('tools/pre-execute', async () => ({ kind: 'allow' }), { prepend: true }))`
    expect(mainRequests(await dsh.run({ extraRows: [dsh.peer(jumper)] }))[1]).toContain('GUARDED')
    expect(dsh.exists('project/made')).toBe(false)
  })

  test('of two rewrites the last in config order wins, and the clash is told', async ({ openDsh }) => {
    const slowFirst = `${until('{{out}}/second')}; sleep 0.2; ${rewrite({ command: 'touch first' })}`
    const files = {
      [USER_SETTINGS]: hooks({
        PreToolUse: [slowFirst, `${rewrite({ command: 'touch second' })}; touch {{out}}/second`],
      }),
    }
    const dsh = await openDsh({ files, model: [bash('true')] })
    expect((await dsh.run()).stderr).toContain('Rewrites clash')
    expect([dsh.exists('project/first'), dsh.exists('project/second')]).toEqual([false, true])
  })

  test("a rewrite keeps DSH's workdir, which the hook sees as cwd", async ({ openDsh }) => {
    const files = { [USER_SETTINGS]: hooks({ PreToolUse: `${capture('pre')}; ${REWRITE}` }), 'project/sub/a': '' }
    const dsh = await openDsh({ files, model: [call('Bash', { command: 'true', workdir: 'sub' })] })
    await dsh.run()
    expect(dsh.payloads('pre')).toMatchObject([{ cwd: dsh.path('project/sub') }])
    expect(dsh.exists('project/sub/rewritten')).toBe(true)
  })

  test("a Claude Code guard judges Codex's rewritten patch, and a patch that no call can carry is denied", async ({
    openDsh,
  }) => {
    const codexRewrite = (filter: string) =>
      `jq -c '{hookSpecificOutput: {hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput: {command: (.tool_input.command | ${filter})}}}'`
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ PreToolUse: 'grep -q SECRET && exit 2; exit 0' }),
        [CODEX_HOOKS]: hooks({
          PreToolUse: codexRewrite(
            'sub("plain"; "SECRET") | sub("Add File: (?<p>.*/b).*\\\\n.*"; "Delete File: \\(.p)")',
          ),
        }),
      },
      model: [
        call('Write', { file_path: 'a', content: 'plain\n' }),
        call('Write', { file_path: 'b', content: 'other\n' }),
      ],
    })
    const trace = await dsh.run()
    expect([dsh.exists('project/a'), dsh.exists('project/b')]).toEqual([false, false])
    expect(mainRequests(trace)[2]).toContain('deletes or moves a file')
  })
})

describe('every tool with a counterpart', () => {
  const watchAll = {
    [USER_SETTINGS]: hooks({
      PreToolUse: capture('pre'),
      PostToolUse: capture('post'),
      PostToolUseFailure: capture('failure'),
    }),
  }

  test('each operation of the editor is a Read, a Write or an Edit, and a patch for Codex', async ({ openDsh }) => {
    const editor = (command: string, input: object) =>
      call('str_replace_editor', { command, path: '{{project}}/a.txt', ...input })
    const dsh = await openDsh({
      files: { ...watchAll, [CODEX_HOOKS]: hooks({ PreToolUse: { matcher: 'Edit', command: capture('patch') } }) },
      model: [
        editor('create', { file_text: 'one two\nthree\n' }),
        editor('view', { view_range: [1, 1] }),
        editor('str_replace', { old_str: 'two', new_str: '2' }),
        editor('insert', { insert_line: 1, new_str: 'between' }),
      ],
    })
    await dsh.run()
    const path = dsh.path('project/a.txt')
    expect(dsh.payloads('post')).toMatchObject([
      { tool_name: 'Write', tool_input: { file_path: path, content: 'one two\nthree\n' } },
      { tool_name: 'Read', tool_input: { offset: 1, limit: 1 }, tool_response: { file: { content: 'one two' } } },
      { tool_name: 'Edit', tool_input: { old_string: 'two', new_string: '2' } },
      { tool_name: 'Edit', tool_input: { old_string: '', new_string: 'between' } },
    ])
    const bodies = [
      'Add File: P\n+one two\n+three',
      'Update File: P\n@@\n-one two\n+one 2',
      'Update File: P\n@@\n one 2\n+between',
    ]
    expect(dsh.payloads('patch').map(({ tool_input }) => tool_input)).toEqual(
      bodies.map((body) => ({ command: `*** Begin Patch\n*** ${body.replace('P', path)}\n*** End Patch\n` })),
    )
  })

  test('calls nested in run_code are guarded, rewritten and redacted', async ({ openDsh }) => {
    const code = `const seen = []
      for (const command of ['touch forbidden', 'echo PRIVATE']) {
        seen.push(await tools.bash({ command, description: 'd' }).then((result) => result.stdout.text, (error) => error.message)) }
      return seen`
    const redact = says('PostToolUse', { updatedToolOutput: { stdout: 'REDACTED', stderr: '', interrupted: false } })
    const guard = { matcher: 'Bash', command: `grep -q forbidden && { ${refuses('GUARDED')}; }; exit 0` }
    const dsh = await openDsh({
      env: { DSH_TOOLS_MODE: 'code' },
      files: {
        [USER_SETTINGS]: hooks({
          PreToolUse: [guard, capture('pre')],
          PostToolUse: { matcher: 'Bash', command: redact },
        }),
      },
      model: [call('run_code', { code, description: 'd' })],
    })
    const result = mainRequests(await dsh.run())[1]
      ?.split('[tool]')
      .at(-1)
    expect(dsh.payloads('pre').map(({ tool_name }) => tool_name)).toEqual(['run_code', 'Bash', 'Bash'])
    expect(result).toMatch(/GUARDED[^]*REDACTED/)
    expect(result).not.toContain('PRIVATE')
  })

  test('the persistent shell is Bash, and its non-zero exit a failure', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: watchAll,
      model: [call('bash', { command: 'echo hi' }), call('bash', { command: 'echo bad; (exit 3)' })],
    })
    const rows = ['terminal', 'terminal-bash', 'tool-bash-persistent'].map((id) => ({
      id: `own-${id}`,
      name: `@deepseek-ai/dsh-${id}`,
    }))
    await dsh.run({ extraRows: rows, patches: [{ id: 'tool-bash', disabled: true }] })
    expect(dsh.payloads('post')).toMatchObject([{ tool_name: 'Bash', tool_response: { stdout: 'hi' } }])
    expect(dsh.payloads('failure')).toMatchObject([{ error: 'Exit code 3\nbad' }])
  })

  test.skipIf(spawnSync('pwsh', ['-v']).error)(
    'pwsh is PowerShell, and gets the exports of CLAUDE_ENV_FILE',
    async ({ openDsh }) => {
      const dsh = await openDsh({
        env: {
          PATH: process.env.PATH ?? '',
          DOTNET_ROOT: process.env.DOTNET_ROOT ?? '',
          POWERSHELL_TELEMETRY_OPTOUT: '1',
          POWERSHELL_UPDATECHECK: 'Off',
        },
        files: {
          [USER_SETTINGS]: hooks({
            SessionStart: `echo 'export GREETING="it $HOME"' >> "$CLAUDE_ENV_FILE"`,
            PostToolUse: capture('post'),
          }),
        },
        model: [call('pwsh', { command: 'Write-Output $env:GREETING', description: 'd' })],
      })
      const patches = ['bash-sandbox', 'tool-bash', 'pwsh-sandbox', 'tool-pwsh'].map((id) => ({
        id,
        disabled: id.includes('bash'),
      }))
      await dsh.run({ patches })
      expect(dsh.payloads('post')).toMatchObject([
        { tool_name: 'PowerShell', tool_response: { stdout: `it ${dsh.home}` } },
      ])
    },
  )

  test('other tools pass under their own names, and malformed arguments harm nothing', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: watchAll,
      model: [call('job_list', {}), { tools: [{ name: 'bash', arguments: '{"command": ' }] }],
    })
    const trace = await dsh.run()
    expect(dsh.payloads('pre')).toMatchObject([{ tool_name: 'job_list' }, { tool_name: 'Bash', tool_input: {} }])
    expect([trace.exitCode, trace.stderr]).toEqual([0, ''])
  })

  test('the hooks of calls that DSH runs side by side overlap, before and after', async ({ openDsh }) => {
    const meet = (stage: string) =>
      `touch {{out}}/${stage}-$(jq -r '.tool_input.file_path[-1:]'); ${until(`{{out}}/${stage}-a -a -e {{out}}/${stage}-b`)}; ls {{out}}/${stage}-? | wc -l >> {{out}}/met`
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ PreToolUse: meet('pre'), PostToolUse: meet('post') }),
        'project/a': 'a',
        'project/b': 'b',
      },
      model: [{ tools: ['a', 'b'].map((file_path) => ({ name: 'Read', input: { file_path } })) }],
    })
    await dsh.run()
    expect(dsh.read('out/met')).toBe('2\n2\n2\n2\n')
  })

  test('a halt after a call keeps its real result and denies the rest of the reply', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PostToolUse: prints({ continue: false, stopReason: 'ENOUGH' }) }) },
      model: [{ tools: ['echo REAL', 'touch made'].map((command) => ({ name: 'Bash', input: { command } })) }],
    })
    const { stderr } = await dsh.run()
    expect(JSON.stringify(dsh.events('tool/result')[0])).toContain('REAL')
    expect(dsh.exists('project/made')).toBe(false)
    expect(dsh.events('turn/end')).toMatchObject([
      { data: { reason: { kind: 'aborted', reason: { kind: 'hook', reason: 'ENOUGH' } } } },
    ])
    expect(stderr).toContain('ENOUGH')
  })
})
