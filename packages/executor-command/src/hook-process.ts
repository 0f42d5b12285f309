import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { Socket } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Invocation } from './invocation.ts'
import { closeAll } from './pipes.ts'
import { watchdog } from './watchdog.ts'
import { treeKiller } from './windows.ts'
import { within } from './within.ts'

type Streams = [stdin: Socket, stdout: Socket, stderr: Socket]

const WINDOWS = process.platform === 'win32'
const POLL_MS = 20
/** A process stuck in the kernel outlasts even SIGKILL. */
const KILL_WAIT_MS = 1000

/** A process that leads a group of its own, which dies with the host until it is let go. */
export class HookProcess {
  readonly stdin: Socket
  readonly stdout: Socket
  readonly stderr: Socket
  /** The exit code, or the name of the signal that killed it. */
  readonly exited: Promise<number | string>
  readonly outputClosed: Promise<unknown>
  /** Set once it has been told to stop. */
  stopping: Promise<void> | undefined
  readonly #child: ChildProcess
  readonly #pid: number

  /** Spawns before it first yields. Call it from `watchdog().whenReady`. */
  static async start({ file, args, cwd, env }: Invocation): Promise<HookProcess> {
    const pipes = watchdog().takePipes()
    try {
      const child = spawn(file, args, { cwd, env, stdio: pipes?.theirs, detached: !WINDOWS, windowsHide: true })
      if (child.pid === undefined) throw (await once(child, 'error'))[0]
      const streams = pipes?.ours.map((fd, index) => new Socket({ fd, readable: index > 0, writable: index === 0 }))
      return new HookProcess(child, child.pid, (streams ?? child.stdio) as Streams)
    } catch (error) {
      closeAll(pipes?.ours)
      throw error
    } finally {
      closeAll(pipes?.theirs)
    }
  }

  private constructor(child: ChildProcess, pid: number, streams: Streams) {
    this.#child = child
    this.#pid = pid
    ;[this.stdin, this.stdout, this.stderr] = streams
    watchdog().watch(pid)
    // A hook need not read its input, and a broken stream also closes.
    for (const stream of streams) stream.on('error', () => {})
    this.exited = new Promise((resolve) => child.once('exit', (code, signal) => resolve(code ?? String(signal))))
    this.outputClosed = Promise.all(
      [this.stdout, this.stderr].map(
        (stream) => new Promise((resolve) => stream.once('end', resolve).once('close', resolve)),
      ),
    )
  }

  get alive(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null
  }

  keepHostAlive(keep: boolean): void {
    const open = [this.stdin, this.stdout, this.stderr].filter((stream) => !stream.destroyed)
    for (const handle of [this.#child, ...open]) handle[keep ? 'ref' : 'unref']()
  }

  /** Leaves the children of a finished hook alone. Their output is read and dropped, to spare them SIGPIPE. */
  letGo(): void {
    watchdog().forget(this.#pid)
    this.stdin.destroy()
    for (const stream of [this.stdout, this.stderr]) stream.removeAllListeners('data').resume()
    this.keepHostAlive(false)
  }

  /** Resolves once the whole group is gone. */
  stop(graceMs = 0): Promise<void> {
    return (this.stopping ??= this.#stop(graceMs))
  }

  async #stop(graceMs: number): Promise<void> {
    if (WINDOWS) await this.#killTree()
    else await this.#killGroup(graceMs)
    await within(KILL_WAIT_MS, this.exited)
    this.letGo()
    this.stdout.destroy()
    this.stderr.destroy()
  }

  async #killGroup(graceMs: number): Promise<void> {
    const deadline = performance.now() + graceMs
    let remains = graceMs === 0 || this.#signal('SIGTERM')
    while (remains && performance.now() < deadline) {
      await sleep(POLL_MS)
      remains = this.#signal(0)
    }
    if (remains) this.#signal('SIGKILL')
  }

  async #killTree(): Promise<void> {
    const { file, args } = treeKiller(this.#pid, process.env)
    // Once it has exited, its id may be another process's.
    if (this.alive) await new Promise((resolve) => execFile(file, args, { windowsHide: true }, resolve))
  }

  #signal(signal: NodeJS.Signals | 0): boolean {
    try {
      return process.kill(-this.#pid, signal)
    } catch {
      return false
    }
  }
}
