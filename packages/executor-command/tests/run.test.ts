import { join } from 'node:path'
import type { ConfinedCommand } from '@dsh-hookbridge/hook-protocol'
import { describe, expect, it, vi } from 'vitest'
import { RULES, setUp } from './fixtures.ts'

const failure = (text: string) => ({ status: 'failed', problem: expect.stringContaining(text) })

describe('running a command', () => {
  it('gives the payload as a line, and returns the code and both streams', async () => {
    const result = await setUp().run('cat; echo no >&2; exit 2')
    expect(result).toEqual({ status: 'exited', code: 2, stdout: '{"a":1}\n', stderr: 'no\n' })
  })

  it('runs in the given folder with only the given environment', async () => {
    const { run, cwd } = setUp()
    const result = await run('echo "$PWD $X $VITEST"', { env: { X: '中 $(x)' } })
    expect(result).toMatchObject({ stdout: `${cwd} 中 $(x) \n` })
  })

  it('passes args as they are', async () => {
    const result = await setUp().run({ command: 'printf', args: ['%s|', '$HOME', 'a b', '*'] })
    expect(result).toMatchObject({ stdout: '$HOME|a b|*|' })
  })

  it('lets every hook of a burst open its standard streams by name', async () => {
    const { run } = setUp()
    const burst = Array.from({ length: 20 }, () => run('cat /dev/stdin >/dev/stdout; echo x >/dev/stderr'))
    for (const result of await Promise.all(burst)) expect(result).toMatchObject({ stdout: '{"a":1}\n', stderr: 'x\n' })
  })

  it('carries 10 MB each way without splitting a character', async () => {
    const payloadText = '中'.repeat(3_500_000)
    const result = await setUp().run('cat', { payloadText })
    expect(result.status === 'exited' && result.stdout === `${payloadText}\n`).toBe(true)
  })

  it('replaces bytes that are not UTF-8', async () => {
    expect(await setUp().run(String.raw`printf 'a\377'`)).toMatchObject({ stdout: 'a\uFFFD' })
  })

  it('does not mind input left unread', async () => {
    expect(await setUp().run('exit 2', { payloadText: 'x'.repeat(5_000_000) })).toMatchObject({ code: 2 })
  })

  it.each(['stdout', 'stderr'])('ends a hook that floods %s', async (stream) => {
    const result = await setUp().run(`yes ${stream === 'stderr' ? '>&2' : ''}`)
    expect(result).toEqual(failure(`more than 32 MB to ${stream}`))
  })

  it('names the signal that killed a hook', async () => {
    expect(await setUp().run('echo last >&2; kill -9 $$')).toEqual({ ...failure('SIGKILL'), stderr: 'last\n' })
  })

  it('says why a hook could not start', async () => {
    const { run, cwd } = setUp({ plain: 'text' })
    expect(await run({ command: 'no-such-program', args: [] })).toEqual(failure('no-such-program'))
    expect(await run({ command: './plain', args: [] })).toEqual(failure('./plain is not executable'))
    expect(await run('true', { cwd: join(cwd, 'gone') })).toEqual(failure(`${cwd}/gone does not exist`))
    expect(await run({ command: 'echo', args: ['a\0'] })).toEqual(failure('NUL'))
    expect(await run('true', { env: { KEY: 'secret\0' } })).toEqual(failure('the variable KEY has a NUL character'))
  })
})

describe('a first line of {"async": true}', () => {
  const process = { ...RULES, firstLineDetaches: true }

  it('detaches the hook with its timeout, and is not output', async () => {
    const { run, write } = setUp()
    const detach = vi.fn<() => void>(() => write('go', ''))
    const command = `printf '{"async":'; sleep 0.05; printf 'true,"asyncTimeout":70}'; until [ -e go ]; do sleep 0.02; done; echo; echo rest`
    expect(await run(command, { process, detach })).toMatchObject({ stdout: 'rest\n' })
    expect(detach.mock.calls).toEqual([[70]])
  })

  it.each([
    ['on a later line', '\n{"async":true}', process],
    ['when false', '{"async":false}', process],
    ['in a dialect without it', '{"async":true}', RULES],
  ])('means nothing %s', async (_, text, rules) => {
    const detach = vi.fn<() => void>()
    expect(await setUp().run(`echo '${text}'`, { process: rules, detach })).toMatchObject({ stdout: `${text}\n` })
    expect(detach).not.toHaveBeenCalled()
  })
})

describe('with a sandbox mode', () => {
  it('hands the host a quoted command', async () => {
    const runConfined = vi.fn<(command: ConfinedCommand) => Promise<{ status: 'cancelled' }>>()
    const { run } = setUp({}, { sandboxMode: '' })
    await run({ command: 'echo', args: ["it's $x"] }, { host: { runConfined } })
    await run('echo $x', { host: { runConfined } })
    expect(runConfined.mock.calls.flat()).toMatchObject([
      { command: String.raw`'echo' 'it'\''s $x'`, mode: 'session', stdin: '{"a":1}\n' },
      { command: 'echo $x' },
    ])
  })

  it('runs nothing on a host that cannot confine', async () => {
    const { run, read } = setUp({}, { sandboxMode: 'read-only' })
    expect(await run('touch ran')).toEqual(failure('cannot confine'))
    expect(() => read('ran')).toThrow('ENOENT')
  })
})
