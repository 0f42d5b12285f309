import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { STANDBY } from '../src/index.ts'
import { childrenOf, expectProcesses, processesOf, setUp } from './fixtures.ts'

const many = <T>(length: number, item: T) => Array.from({ length }, () => item)

describe('standby', () => {
  it('uses each process once, and has two for a launch listed twice', async () => {
    const { executor, job, run } = setUp()
    executor.prepare?.('a', many(2, job('echo $$ # twice')))
    await expectProcesses('# twice', 2)
    const waiting = processesOf('# twice').map((pid) => `${pid}\n`)
    const results = await Promise.all([1, 2, 3].map(() => run('echo $$ # twice')))
    const ids = results.map((result) => result.status === 'exited' && result.stdout)
    expect(ids).toEqual(expect.arrayContaining(waiting))
    expect(new Set(ids).size).toBe(3)
  })

  it('starts cold for another environment, or if the process has died', async () => {
    const { executor, job, run } = setUp()
    executor.prepare?.('a', [job('echo $X # env')])
    await expectProcesses('# env', 1)
    expect(await run('echo $X # env', { env: { X: 'new' } })).toMatchObject({ stdout: 'new\n' })
    for (const pid of processesOf('# env')) process.kill(pid, 'SIGKILL')
    await expectProcesses('# env', 0)
    await expectProcesses('<defunct>', 0)
    expect(await run('echo $X # env')).toMatchObject({ code: 0 })
  })

  it('keeps what is listed again, and drops the rest', async () => {
    const { executor, job } = setUp()
    executor.prepare?.('a', [job(': kept'), job(': dropped')])
    await expectProcesses(': dropped', 1)
    const kept = processesOf(': kept')
    executor.prepare?.('a', [job(': kept')])
    await expectProcesses(': dropped', 0)
    expect(processesOf(': kept')).toEqual(kept)
    executor.prepare?.('a', [])
    await expectProcesses(': kept', 0)
  })

  it('starts nothing once the reply has come, when switched off, or when confined', async () => {
    for (const options of [{ standby: false }, { sandboxMode: 'read-only' }]) {
      const { executor, job } = setUp({}, options)
      executor.prepare?.('a', [job(': never')])
    }
    const { executor, job } = setUp()
    executor.prepare?.('a', [job(': never')], AbortSignal.abort())
    executor.prepare?.('b', [job(': later')])
    await expectProcesses(': later', 1)
    expect(processesOf(': never')).toEqual([])
  })

  it('keeps to its count across executors, the latest owner first', async () => {
    const [first, second] = [setUp(), setUp()]
    first.executor.prepare?.('a', many(100, first.job(': older')))
    await expectProcesses(': older', STANDBY.processes)
    second.executor.prepare?.('a', many(5, second.job(': newer')))
    await expectProcesses(': newer', 5)
    await expectProcesses(': older', STANDBY.processes - 5)
  })

  it('keeps to its memory, and still fits a small process in', async () => {
    const { executor, job } = setUp()
    executor.prepare?.('a', [job(': first'), ...many(20, job('node big.cjs')), job(': last')])
    await expectProcesses(': last', 1)
    expect(processesOf('big.cjs')).toHaveLength(5)
  })

  it('lets go when idle', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => void vi.useRealTimers())
    const { executor, job } = setUp()
    executor.prepare?.('a', [job(': idle')])
    while (processesOf(': idle').length === 0) await sleep(20)
    vi.advanceTimersByTime(STANDBY.idleMs)
    await expectProcesses(': idle', 0)
  })

  it.each([0, 10, 40, 200])('leaves nothing when disposed %i ms into preparing', async (ms) => {
    const { executor, job } = setUp()
    executor.prepare?.('a', [job('true'), job('node a.cjs'), job('python3 a.py')])
    await sleep(ms)
    await executor.dispose?.()
    executor.prepare?.('a', [job('true')])
    await sleep(30)
    expect(childrenOf(process.pid)).toEqual([])
  })

  it.each(['node a.cjs', 'python3 a.py'])('gives %s its whole input while it is still starting', async (command) => {
    const { executor, job, run } = setUp({
      'a.cjs': 'process.stdin.pipe(process.stdout)',
      'a.py': 'import sys; sys.stdout.write(sys.stdin.read())',
    })
    for (let ms = 0; ms < 80; ms += 8) {
      executor.prepare?.('a', [job(command)])
      await sleep(ms)
      expect(await run(command)).toEqual({ status: 'exited', code: 0, stdout: '{"a":1}\n', stderr: '' })
    }
  })
})
