import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import type { CommandHandler, Job, ProcessRules } from '@dsh-hookbridge/hook-protocol'
import { expect, onTestFinished, vi } from 'vitest'
import { commandExecutor, type CommandOptions } from '../src/index.ts'

/** The interpreter itself, where `python3` is a version manager's shim. */
const PYTHON = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).stdout.trim()

export const RULES: ProcessRules = { shell: 'sh', termGraceMs: 0, firstLineDetaches: false, backgroundAtOnce: 8 }

export const eventually = <T>(check: () => T | Promise<T>): Promise<T> =>
  vi.waitFor(check, { timeout: 25_000, interval: 20 })

/** A zombie counts as gone: some containers have nothing that collects them. */
export function isRunning(pid: number): boolean {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim())
}

export function childrenOf(parent: number | undefined): { pid: number; command: string }[] {
  const listing = spawnSync('ps', ['-Awwo', 'ppid=,pid=,args='], { encoding: 'utf8' })
  return [...listing.stdout.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)]
    .filter(([, ppid, pid]) => Number(ppid) === parent && Number(pid) !== listing.pid)
    .map(([, , pid, command = '']) => ({ pid: Number(pid), command }))
}

/** The processes on standby, or running, whose command has this text. */
export const processesOf = (text: string): number[] =>
  childrenOf(process.pid).flatMap(({ pid, command }) => (command.includes(text) ? [pid] : []))

export const expectProcesses = (text: string, count: number): Promise<void> =>
  eventually(() => expect(processesOf(text)).toHaveLength(count))

/** An executor and a folder for its hooks, both gone after the test. */
export function setUp(files: Record<string, string> = {}, options: CommandOptions = {}) {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'hookbridge-command-')))
  const executor = commandExecutor(options)
  const env = { PATH: [dirname(process.execPath), dirname(PYTHON), process.env.PATH].join(':'), HOME: cwd }
  onTestFinished(async () => {
    await executor.dispose?.()
    rmSync(cwd, { recursive: true, force: true })
  })

  const read = (name: string) => readFileSync(join(cwd, name), 'utf8')
  function write(name: string, text: string): void {
    mkdirSync(dirname(join(cwd, name)), { recursive: true })
    writeFileSync(join(cwd, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
  }
  for (const [name, text] of Object.entries(files)) write(name, text)

  function job(hook: string | Omit<CommandHandler, 'type'>, more: Partial<Job<CommandHandler>> = {}) {
    return {
      handler: { type: 'command', ...(typeof hook === 'string' ? { command: hook } : hook) },
      cwd,
      process: RULES,
      payload: { a: 1 },
      payloadText: '{"a":1}',
      allowlists: {},
      host: {},
      timeoutMs: 30_000,
      signal: new AbortController().signal,
      detach() {},
      ...more,
      env: { ...env, ...more.env },
    } satisfies Job<CommandHandler>
  }

  /** The process id that a hook writes to this file. */
  const pidIn = (name: string) =>
    eventually(() => Number(/^\d+\n/.exec(read(name))?.[0]) || Promise.reject(new Error(`no id in ${name}`)))
  const run = (...args: Parameters<typeof job>) => executor.run(job(...args))
  return { cwd, env, executor, job, run, read, write, pidIn }
}
