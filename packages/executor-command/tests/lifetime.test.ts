import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readdirSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { LIMITS } from '@dsh-hookbridge/hook-protocol'
import { describe, expect, it, onTestFinished } from 'vitest'
import { childrenOf, eventually, isRunning, RULES, setUp } from './fixtures.ts'

const FORKS = `sh -c 'echo $$ > child; exec sleep 100' & wait`
const UNTIL_GO = 'until [ -e go ] || [ ! -d "$PWD" ]; do sleep 0.02; done'
const expectGone = (pid: number) => eventually(() => expect(isRunning(pid)).toBe(false))

describe('stopping a hook', () => {
  async function stop(command: string, termGraceMs: number) {
    const place = setUp()
    const stopper = new AbortController()
    const result = place.run(command, { signal: stopper.signal, process: { ...RULES, termGraceMs } })
    const child = await place.pidIn('child')
    stopper.abort()
    expect(await result).toEqual({ status: 'cancelled' })
    await expectGone(child)
    return place
  }

  it('sends SIGTERM first, and does not wait out the grace', async () => {
    const { read } = await stop(`trap 'echo term > heard; wait; exit' TERM; ${FORKS}`, 600_000)
    expect(read('heard')).toBe('term\n')
  })

  it('sends no SIGTERM without a grace', async () => {
    const { read } = await stop(`trap 'echo term > heard' TERM; ${FORKS}`, 0)
    expect(() => read('heard')).toThrow('ENOENT')
  })

  it.each([
    ['a hook', `trap '' TERM; ${FORKS}`],
    ['a child', `sh -c 'trap "" TERM; echo $$ > child; exec sleep 100' & wait`],
  ])('kills %s that ignores SIGTERM', async (_, command) => {
    const { pidIn } = await stop(command, 50)
    expect(isRunning(await pidIn('child'))).toBe(false)
  })
})

describe('a child that holds the output', () => {
  it('is left alive and writing, even after disposal', async () => {
    const { run, executor, read, write } = setUp()
    const command = `echo early; (${UNTIL_GO}; head -c 1000000 /dev/zero && echo yes > survived) &`
    const result = await run(command, { process: { ...RULES, heldOutputWaitMs: 50 } })
    expect(result).toMatchObject({ code: 0, stdout: 'early\n', outputHeld: true })
    await executor.dispose?.()
    write('go', '')
    await eventually(() => expect(read('survived')).toBe('yes\n'))
  })

  it('is waited for where the dialect sets no limit', async () => {
    expect(await setUp().run('(sleep 0.1; echo late) &')).toEqual({
      status: 'exited',
      code: 0,
      stdout: 'late\n',
      stderr: '',
    })
  })
})

describe('disposal', () => {
  it('ends running hooks and every process of its own', async () => {
    const { run, executor, pidIn } = setUp()
    const result = run(FORKS)
    const child = await pidIn('child')
    await executor.dispose?.()
    expect(await result).toEqual({ status: 'cancelled' })
    expect(await run('true')).toEqual({ status: 'cancelled' })
    expect(childrenOf(process.pid)).toEqual([])
    await expectGone(child)
  })

  it.runIf(existsSync('/proc/self/fd'))('leaves no descriptor open', async () => {
    const count = () => readdirSync('/proc/self/fd').length
    const { run, executor } = setUp()
    const before = count()
    for (let turn = 0; turn < 30; turn++) await Promise.all([run('cat'), run({ command: 'no-such', args: [] })])
    await executor.dispose?.()
    await eventually(() => expect(count()).toBeLessThanOrEqual(before))
  })
})

describe('the queue', () => {
  it('holds runs past the limit, and keeps background runs out of their way', async () => {
    const { executor, job } = setUp()
    const gate = Promise.withResolvers<void>()
    const started = { waited: 0, background: 0 }
    const add = async (kind: keyof typeof started) =>
      executor.queue?.(job({ command: '', background: kind === 'background' ? 'quiet' : undefined }), () => {
        started[kind]++
        return gate.promise
      })
    const runs = (['background', 'waited'] as const).flatMap((kind) => Array.from({ length: 100 }, () => add(kind)))
    await eventually(() => expect(started).toEqual({ waited: LIMITS.processesAtOnce, background: 8 }))
    gate.resolve()
    await Promise.all(runs)
    expect(started).toEqual({ waited: 100, background: 100 })
  })

  it('frees the place of a hook that sends itself to the background', async () => {
    const { executor, job } = setUp()
    const process = { ...RULES, firstLineDetaches: true }
    for (let count = 0; count < LIMITS.processesAtOnce; count++) {
      const launch = job(`echo '{"async":true}'; exec sleep 100`, { process })
      void executor.queue?.(launch, () => executor.run({ ...launch }))
    }
    expect(await executor.queue?.(job(''), () => Promise.resolve('ran'))).toBe('ran')
  })
})

describe('a host process', () => {
  /** Runs `code` in a Node of its own, with `executor` and `job(command)` at hand. */
  function startHost(code: string, shellPrefix = '') {
    const place = setUp({
      'host.mjs': `
        import { registerHooks } from 'node:module'
        const packages = ${JSON.stringify(new URL('../../', import.meta.url))}
        registerHooks({ resolve: (name, context, next) =>
          next(name.replace(/^@dsh-hookbridge\\/(.*)/, packages + '$1/src/index.ts'), context) })
        const executor = (await import('@dsh-hookbridge/executor-command')).commandExecutor()
        const job = (command) => ({ handler: { type: 'command', command }, cwd: process.cwd(), env: process.env,
          process: { ...${JSON.stringify(RULES)}, heldOutputWaitMs: 10 }, payloadText: '{}', signal: new AbortController().signal })
        ${code}`,
      'hook.cjs': 'require("fs").writeFileSync("ran", "")',
    })
    const host = spawn('/bin/sh', ['-c', `${shellPrefix} exec node host.mjs`], { cwd: place.cwd, env: place.env })
    onTestFinished(() => void host.kill('SIGKILL'))
    const standingBy = () =>
      eventually(() => {
        const children = childrenOf(host.pid)
        expect(children.filter(({ command }) => command.includes('hook.cjs'))).toHaveLength(1)
        return children
      })
    return { ...place, host, standingBy }
  }

  it('takes its hooks and standby with it on SIGKILL', async () => {
    const { host, pidIn, standingBy, read } = startHost(`
      executor.prepare('session', [job('node hook.cjs')])
      await executor.run(job(${JSON.stringify(FORKS)}))`)
    const child = await pidIn('child')
    const children = await standingBy()
    host.kill('SIGKILL')
    for (const pid of [child, ...children.map(({ pid }) => pid)]) await expectGone(pid)
    expect(() => read('ran')).toThrow('ENOENT')
  })

  it('can exit without disposing, with standby ready and output held', async () => {
    const { host, pidIn, standingBy } = startHost(`
      await executor.run(job(${JSON.stringify(`(${UNTIL_GO}) & echo $! > child`)}))
      executor.prepare('session', [job('node hook.cjs')])
      process.stdin.resume()`)
    await standingBy()
    host.stdin.end()
    expect(await once(host, 'exit')).toEqual([0, null])
    expect(isRunning(await pidIn('child'))).toBe(true)
  })

  it.each([0, 3, 7, 11])('is told when only %i descriptors are left, and recovers', async (left) => {
    const code = `
      const fs = await import('node:fs'), held = []
      try { for (;;) held.push(fs.openSync('/dev/null')) } catch {}
      held.splice(0, ${left}).forEach((fd) => fs.closeSync(fd))
      const starved = await executor.run(job('cat'))
      held.forEach((fd) => fs.closeSync(fd))
      console.log(starved.problem ?? starved.status, '|', (await executor.run(job('cat /dev/stdin'))).stdout)`
    expect(await text(startHost(code, 'ulimit -n 200;').host.stdout)).toMatch(/^(.*EMFILE.*|exited) \| \{\}/)
  })
})
