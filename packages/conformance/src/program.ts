import { spawn, type ChildProcess } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import type { ModelRequest } from './scripted-model.ts'
import type { Workspace } from './workspace.ts'

export interface Ending {
  exitCode: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
  /** All that the user was shown. */
  userOutput: string
}

/** What happened in a run. After several turns, the exit code and signal are those of the last. */
export interface Trace<Body = unknown> extends Ending {
  requests: ModelRequest<Body>[]
}

export interface Launch {
  argv: [program: string, ...args: string[]]
  env: Record<string, string>
  stdin?: string
  limitMs?: number
}

export interface RunningProgram {
  child: ChildProcess
  /** What it has printed so far. */
  output: () => string
  /** Rejects if the program had to be killed at its time limit. */
  ended: Promise<Ending>
}

/** Starts a program in the workspace, with no environment but the one given. */
export function startProgram(workspace: Workspace, { argv, env, stdin, limitMs = 60_000 }: Launch): RunningProgram {
  // Files, not pipes: a process that a hook leaves behind must not hold the run open.
  const stem = workspace.path(`run-${randomUUID()}`)
  const descriptors = [openSync(`${stem}.stdout`, 'a'), openSync(`${stem}.stderr`, 'a')]
  const read = (stream: 'stdout' | 'stderr') => readFileSync(`${stem}.${stream}`, 'utf8')
  const output = () => read('stderr') + read('stdout')

  const [program, ...args] = argv
  const child = spawn(program, args, {
    cwd: workspace.cwd,
    env,
    stdio: [stdin === undefined ? 'ignore' : 'pipe', ...descriptors],
  })
  for (const descriptor of descriptors) closeSync(descriptor)
  child.stdin?.on('error', () => {}).end(stdin) // A program that exits early tells why in its output.

  async function waitForExit(): Promise<Ending> {
    let overdue = false
    const timer = setTimeout(() => (overdue = child.kill('SIGKILL')), limitMs)
    await once(child, 'exit').finally(() => clearTimeout(timer))
    if (overdue) throw new Error(`${argv.join(' ')} was still running after ${limitMs} ms\n${output()}`)
    const { exitCode, signalCode: signal } = child
    return { exitCode, signal, stdout: read('stdout'), stderr: read('stderr'), userOutput: output() }
  }
  return { child, output, ended: waitForExit() }
}

/** Runs a process for each prompt, one after another, and joins what they printed. */
export async function runTurns(
  prompts: string[] | undefined,
  runTurn: (prompt: string, isFirst: boolean) => Promise<Ending>,
): Promise<Ending> {
  const all: Ending = { exitCode: null, signal: null, stdout: '', stderr: '', userOutput: '' }
  for (const [index, prompt] of (prompts ?? ['go']).entries()) {
    const turn = await runTurn(prompt, index === 0)
    all.exitCode = turn.exitCode
    all.signal = turn.signal
    for (const stream of ['stdout', 'stderr', 'userOutput'] as const) all[stream] += turn[stream]
    if (turn.signal) break
  }
  return all
}
