import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import * as fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import {
  type Executor,
  HookIndex,
  type HookRun,
  type Job,
  LIMITS,
  merge,
  readHooks,
  runHooks,
  type RunResult,
} from '../src/index.ts'
import { before, hookFor, SCENE, shellCall } from './fixtures.ts'

const occurrence = before(shellCall('ls'))
const origin = { scope: 'user', file: '/settings.json', label: 'user' } as const
const exited = (code: number, stdout = '', stderr = ''): RunResult => ({ status: 'exited', code, stdout, stderr })
const optionsWith = (run: Executor['run']) => ({
  dialect: claudeCode,
  scene: SCENE,
  env: {},
  executors: [{ type: 'command' as const, run }],
})
const untilStopped = ({ signal }: Job) =>
  new Promise<RunResult>((resolve) => signal.addEventListener('abort', () => resolve(exited(2))))

describe('runHooks', () => {
  const answer = fc.oneof(
    fc.string().map((reason) => exited(2, '', reason)),
    fc
      .record(
        {
          permissionDecision: fc.constantFrom('allow', 'ask', 'deny'),
          updatedInput: fc.record({ command: fc.string() }),
          additionalContext: fc.string(),
        },
        { requiredKeys: [] },
      )
      .map((output) => exited(0, JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...output } }))),
  )

  it('gives the same verdict in whatever order the hooks finish', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(answer, { maxLength: 6 }), fc.scheduler(), async (answers, scheduler) => {
        const hooks = answers.map((_, index) => hookFor(claudeCode, 'PreToolUse', { command: `${index}` }))
        const answerTo = async ({ handler }: Job) =>
          answers[Number(handler.type === 'command' && handler.command)] as RunResult
        const verdictWith = async (run: Executor['run']) => ({
          ...merge(await runHooks(hooks, occurrence, optionsWith(run)), 'last'),
          runs: [],
        })
        expect(await scheduler.waitFor(verdictWith((job) => scheduler.schedule(answerTo(job))))).toEqual(
          await verdictWith(answerTo),
        )
      }),
    )
  })

  it('takes away the say of a hook that times out', async () => {
    const [run] = await runHooks(
      [hookFor(claudeCode, 'PreToolUse', { timeout: 0.01 })],
      occurrence,
      optionsWith(untilStopped),
    )
    expect(run?.outcome).toEqual({ problem: 'timed out after 0.01 s' })
  })

  it('turns a throw, and a type with no executor, into failed runs', async () => {
    const hooks = [
      hookFor(claudeCode, 'PreToolUse'),
      hookFor(claudeCode, 'PreToolUse', { type: 'http', url: 'http://127.0.0.1/' }),
    ]
    const runs = await runHooks(
      hooks,
      occurrence,
      optionsWith(() => Promise.reject(new Error('broken'))),
    )
    expect(runs.map(({ outcome }) => outcome.problem)).toEqual([
      'could not run: broken',
      'needs an executor for http handlers',
    ])
  })

  it('cancels waited-for runs with the turn, and background runs only with the lifetime', async () => {
    const [turn, lifetime] = [new AbortController(), new AbortController()]
    const late: HookRun[] = []
    const hooks = [hookFor(claudeCode, 'PreToolUse'), hookFor(claudeCode, 'PreToolUse', { async: true })]
    const running = runHooks(hooks, occurrence, {
      ...optionsWith(untilStopped),
      signal: turn.signal,
      lifetime: lifetime.signal,
      onLate: (run) => late.push(run),
    })
    turn.abort()
    expect([(await running).map(({ result }) => result.status), late]).toEqual([['cancelled', 'detached'], []])
    lifetime.abort()
    await vi.waitFor(() => expect(late).toMatchObject([{ result: { status: 'cancelled' } }]))
  })
})

describe('readHooks', () => {
  it('names each bad part by its path, and keeps the rest', () => {
    const good = { type: 'command', command: 'true' }
    const events = {
      Stop: [{ hooks: [{ ...good, timeout: '30s' }, good] }, { matcher: 1, hooks: [] }],
      PreTooluse: [],
      Setup: {},
    }
    const { hooks, diagnostics } = readHooks(claudeCode, events, origin, ['hooks'])
    expect(hooks).toHaveLength(1)
    expect(diagnostics.map(({ message }) => message)).toEqual([
      'hooks.Stop[0].hooks[0].timeout must be a number of seconds above 0, got "30s"',
      'hooks.Stop[1].matcher must be text, got 1',
      'hooks.PreTooluse is not a Claude Code event',
      'hooks.Setup must be a list of groups, each with a "hooks" list, got an object',
    ])
  })

  it('takes handlers up to the limit, and refuses one more', () => {
    const read = (length: number) =>
      readHooks(
        claudeCode,
        { Stop: [{ hooks: Array.from({ length }, () => ({ type: 'command', command: 'x' })) }] },
        origin,
      )
    expect(read(LIMITS.handlersPerEvent).hooks).toHaveLength(LIMITS.handlersPerEvent)
    expect(read(LIMITS.handlersPerEvent + 1)).toMatchObject({
      hooks: [],
      diagnostics: [{ message: expect.stringContaining('the limit') }],
    })
  })
})

describe('HookIndex', () => {
  it('tries a matcher once for each subject', async () => {
    const matcher = vi.fn<() => boolean>(() => false)
    const index = await HookIndex.build({ ...claudeCode, compileMatcher: async () => matcher }, [
      hookFor(claudeCode, 'PreToolUse', {}, 'Edit'),
    ])
    for (const command of ['a', 'b', 'c']) expect(index.select(before(shellCall(command)), SCENE)).toEqual([])
    expect(matcher).toHaveBeenCalledTimes(1)
  })
})
