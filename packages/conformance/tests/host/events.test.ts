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

const todos = (...items: [string, string][]) =>
  call('todo_write', { todos: items.map(([content, status]) => ({ content, status })) })
const LONG = 'words '.repeat(3000)
const COMPACT_EARLY = { id: 'compaction-basic', config: { thresholdRatio: 0.002, retainTokens: 1 } }

describe('events that no scenario can bring about', () => {
  test('a fork starts with source fork', async ({ openDsh }) => {
    const dsh = await openDsh({ files: { [USER_SETTINGS]: hooks({ SessionStart: capture('start') }) } })
    await dsh.drive(`const first = await create(); await say(first, 'one')
      await say(await create({ parentSession: first.session.id }), 'two')`)
    expect(dsh.payloads('start').map(({ source }) => source)).toEqual(['startup', 'fork'])
  })

  test("a user's cancel fires Interrupt in both dialects, and no Stop", async ({ openDsh }) => {
    const events = hooks({ Interrupt: capture('interrupt'), Stop: capture('stop') })
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: events, [CODEX_HOOKS]: events },
      model: [bash('touch started; sleep 30')],
    })
    await dsh.drive(`const agent = await create(); const done = say(agent, 'go')
      await waitFor('started'); agent.cancel({ kind: 'user' }); await done`)
    expect(dsh.payloads('interrupt')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ source: 'user', reason: 'stop' }),
        expect.objectContaining({ turn_id: expect.any(String) }),
      ]),
    )
    expect(dsh.payloads('stop')).toEqual([])
  })

  test('a request for approval fires Notification, and PermissionDenied when nobody can answer', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({
      approvals: 'ask',
      files: {
        [USER_SETTINGS]: hooks({
          Notification: { matcher: 'permission_prompt', command: capture('note') },
          PermissionDenied: `${capture('denied')}; ${says('PermissionDenied', { retry: true })}`,
          PostToolUseFailure: capture('failure'),
        }),
      },
      model: [bash('touch made')],
    })
    const trace = await dsh.run()
    expect(dsh.payloads('note')).toMatchObject([
      { notification_type: 'permission_prompt', message: expect.stringContaining('bash') },
    ])
    expect(dsh.payloads('denied')).toMatchObject([
      { tool_name: 'Bash', tool_input: { command: 'touch made' }, reason: expect.any(String) },
    ])
    expect(dsh.payloads('failure')).toEqual([])
    expect(mainRequests(trace)[1]).toContain('may be tried again')
  })

  test('a session that waits for its user fires Notification after a minute', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ Notification: { matcher: 'idle_prompt', command: capture('idle') } }) },
    })
    await dsh.drive(
      `const agent = await create()
      const { setTimeout } = globalThis
      globalThis.setTimeout = (task, ms, ...rest) => setTimeout(task, ms === 60_000 ? 1 : ms, ...rest)
      await say(agent, 'go')
      await waitFor('{{out}}/idle.jsonl')`,
      { patches: [{ id: 'headless-startup', disabled: true }] },
    )
    expect(dsh.payloads('idle')).toMatchObject([{ notification_type: 'idle_prompt' }])
  })

  test('to-do changes fire TaskCreated and TaskCompleted, and a block keeps the task open', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({
          TaskCreated: capture('created'),
          TaskCompleted: `${capture('completed')}; ${refuses('NOT-DONE')}`,
        }),
      },
      model: [todos(['write', 'pending'], ['test', 'pending']), todos(['write', 'completed'], ['test', 'pending'])],
    })
    const trace = await dsh.run()
    const created = dsh.payloads('created')
    expect(created.map((task) => task.task_subject)).toEqual(['write', 'test'])
    expect(dsh.payloads('completed')).toMatchObject([{ task_subject: 'write', task_id: created[0]?.task_id }])
    expect(dsh.events('todo/write')).toHaveLength(1)
    expect(mainRequests(trace)[2]).toContain('NOT-DONE')
  })

  test('/hooks setup runs Setup, whose context reaches the next request', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ Setup: `${capture('setup')}; ${says('Setup', { additionalContext: 'SET-UP' })}` }),
      },
    })
    const trace = await dsh.drive(
      `const agent = await create(); await command(agent, '/hooks setup maintenance'); await say(agent, 'go')`,
    )
    expect(dsh.payloads('setup')).toMatchObject([{ trigger: 'maintenance' }])
    expect(mainRequests(trace)[0]).toContain('SET-UP')
  })

  test('a change of model fires PreModelSwitch, which can refuse it, and then PostModelSwitch', async ({ openDsh }) => {
    const guard = `${capture('pre')}; [ -e {{out}}/refused ] && exit 0; touch {{out}}/refused; exit 2`
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreModelSwitch: guard, PostModelSwitch: capture('post') }) },
    })
    const { requests } = await dsh.drive(`let model = 'deepseek-v4-flash'
      const agent = await create({ setup: (scope) => void scope.on('agent/request', async (_, next) => ({ ...(await next()), model })) })
      await say(agent, 'one'); model = 'deepseek-v4-pro'; await say(agent, 'two'); await say(agent, 'three')`)
    expect(requests.filter(({ lane }) => lane === 'main').map(({ body }) => body)).toMatchObject([
      { model: 'deepseek-v4-flash' },
      { model: 'deepseek-v4-flash' },
      { model: 'deepseek-v4-pro' },
    ])
    expect(dsh.payloads('pre')).toHaveLength(2)
    expect(dsh.payloads('post')).toMatchObject([{ from_model: 'deepseek-v4-flash', to_model: 'deepseek-v4-pro' }])
  })

  test('MessageDisplay sees the text, Stop gets it without the reasoning, and displayContent is reported', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({
          MessageDisplay: `${capture('shown')}; ${says('MessageDisplay', { displayContent: 'x' })}`,
          Stop: capture('stop'),
        }),
      },
      model: [{ reasoning: 'let me think', text: 'the answer' }],
    })
    const { stderr } = await dsh.run()
    expect(dsh.payloads('shown')).toMatchObject([{ delta: 'the answer', final: true }])
    expect(dsh.payloads('stop')).toMatchObject([{ last_assistant_message: 'the answer' }])
    expect(stderr).toContain('displayContent')
  })

  test("FileChanged watches a hook's watchPaths", async ({ openDsh }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({
          SessionStart: says('SessionStart', { watchPaths: ['{{project}}/new.env'] }),
          FileChanged: capture('changed'),
        }),
      },
      model: [bash(`echo A=1 > new.env; ${until('{{out}}/changed.jsonl')}`)],
    })
    await dsh.run()
    expect(dsh.payloads('changed')).toMatchObject([{ file_path: dsh.path('project/new.env'), event: 'add' }])
  })

  test('an event with no carrier, and a type that its event does not take, are named with the reason', async ({
    openDsh,
  }) => {
    const dsh = await openDsh({
      files: {
        [USER_SETTINGS]: hooks({ WorktreeCreate: 'true', SessionStart: { type: 'prompt', prompt: 'HOOK-PROMPT' } }),
      },
    })
    const { stderr, requests } = await dsh.run()
    expect(stderr).toContain('WorktreeCreate never fires here: DSH does not make worktrees')
    expect(stderr).toContain('does not run prompt handlers on SessionStart')
    expect(requests.filter(({ lane }) => lane === 'hook')).toEqual([])
  })

  test('initialUserMessage is a turn ahead of the prompt', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ SessionStart: says('SessionStart', { initialUserMessage: 'OPENING' }) }) },
      prompts: ['TYPED'],
    })
    const [first, second] = mainRequests(await dsh.run())
    expect(first).toContain('OPENING')
    expect(first).not.toContain('TYPED')
    expect(second).toContain('TYPED')
  })
})

describe('compaction', () => {
  const model = [{ text: LONG }, bash('true')]

  test("an automatic one fires each dialect's events in its order, and their context is in the very next request", async ({
    openDsh,
  }) => {
    const events = (name: string) =>
      hooks({
        PreCompact: capture(name),
        PostCompact: capture(name),
        SessionStart: { matcher: 'compact', command: `${capture(name)}; echo AFTER-${name}` },
      })
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: events('claude'), [CODEX_HOOKS]: events('codex') },
      model,
      prompts: [LONG, 'two'],
    })
    const trace = await dsh.run({ patches: [COMPACT_EARLY] })
    const order = (name: string) =>
      dsh
        .payloads(name)
        .slice(0, 3)
        .map((payload) => payload.hook_event_name)
    expect(order('claude')).toEqual(['PreCompact', 'SessionStart', 'PostCompact'])
    expect(order('codex')).toEqual(['PreCompact', 'PostCompact', 'SessionStart'])
    expect(dsh.payloads('codex')[0]).toMatchObject({ trigger: 'auto' })
    expect(mainRequests(trace).find((text) => text.includes('compacted-summary'))).toMatch(
      /(?=[^]*AFTER-claude)(?=[^]*AFTER-codex)/,
    )
  })

  test("Codex's continue: false stops the compaction and ends the turn", async ({ openDsh }) => {
    const files = { [CODEX_HOOKS]: hooks({ PreCompact: prints({ continue: false, stopReason: 'KEEP-IT' }) }) }
    const dsh = await openDsh({ files, model, prompts: [LONG, 'two'] })
    const trace = await dsh.run({ patches: [COMPACT_EARLY] })
    expect(trace.stderr).toContain('KEEP-IT')
    expect(dsh.events('compaction/summary')).toEqual([])
    expect(mainRequests(trace)).toHaveLength(1)
  })

  test('a start hook too slow for the exit runs again after the resume', async ({ openDsh }) => {
    const slowOnce = '[ -e {{out}}/tried ] || { touch {{out}}/tried; sleep 30; }; echo REMEMBER'
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ SessionStart: { matcher: 'compact', command: slowOnce } }) },
      prompts: ['one', '/compact', 'two'],
    })
    expect(mainRequests(await dsh.run()).at(-1)).toContain('REMEMBER')
  })
})

describe('reloading', () => {
  const settings = '{{home}}/.claude/settings.json'

  test('a file caught half-saved keeps its last good hooks, and the fault is told', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ PreToolUse: refuses('GUARDED') }) },
      model: [{ text: 'hello' }, bash('touch made')],
    })
    const { stderr } = await dsh.drive(`const agent = await create(); await say(agent, 'one')
      fs.writeFileSync('${settings}', '{"hooks": {'); await say(agent, 'two')`)
    expect(dsh.exists('project/made')).toBe(false)
    expect(stderr).toMatch(/settings\.json:1:\d+: not valid JSON/)
  })

  test('a ConfigChange block keeps the old hooks', async ({ openDsh }) => {
    const files = { [USER_SETTINGS]: hooks({ PreToolUse: refuses('GUARDED'), ConfigChange: refuses('LOCKED') }) }
    const dsh = await openDsh({ files, model: [{ text: 'hello' }, bash('touch made')] })
    const { stderr } = await dsh.drive(`const agent = await create(); await say(agent, 'one')
      fs.writeFileSync('${settings}', '{}'); await say(agent, 'two')`)
    expect(stderr).toContain('LOCKED')
    expect(dsh.exists('project/made')).toBe(false)
  })

  test('a blocked prompt does not strand the one queued behind it', async ({ openDsh }) => {
    const dsh = await openDsh({
      files: { [USER_SETTINGS]: hooks({ UserPromptSubmit: 'grep -q FORBIDDEN && exit 2; exit 0' }) },
    })
    const trace = await dsh.drive(`const agent = await create(); void say(agent, 'FORBIDDEN'); void say(agent, 'QUEUED')
      await waitFor(() => agent.session.events.some(({ type }) => type === 'assistant/message')); await agent.whenIdle()`)
    expect(mainRequests(trace)).toEqual([expect.stringContaining('QUEUED')])
    expect(mainRequests(trace)[0]).not.toContain('FORBIDDEN')
  })
})
