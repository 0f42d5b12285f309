import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { openPipes, type Pipes } from './pipes.ts'
import { processWide } from './process-wide.ts'
import { within } from './within.ts'

/** A here-document is the one way for a shell to make a pipe without forking. */
const SCRIPT = `# hookbridge watchdog
trap '' PIPE
live=' '
while read -r verb group; do
  case $verb in
    watch) live="$live$group " ;;
    forget) case $live in *" $group "*) live="\${live%% $group *} \${live#* $group }" ;; esac ;;
    pipes) command exec 3<<A 4<<B 5<<C

A

B

C
      read -r _ <&3; read -r _ <&4; read -r _ <&5; echo ;;
  esac
done
for group in $live; do kill -s KILL -- "-$group"; done`

const PATIENCE_MS = 5000

/**
 * A small shell that outlives the host just long enough to kill the hooks still running, even after SIGKILL. On Linux
 * it also keeps the next hook's pipes ready, since Node cannot make any.
 */
class Watchdog {
  readonly #groups = new Set<number>()
  readonly #users = new Set<object>()
  #shell: ChildProcess | undefined
  #makesPipes = process.platform === 'linux'
  #renewal: PromiseWithResolvers<true> | undefined

  /** The shell stays until every user has left. */
  join(user: object): void {
    this.#users.add(user)
    if (!this.#shell && process.platform !== 'win32') this.#start()
  }

  /** Joins, and calls `start` as soon as `takePipes` can serve it. */
  async whenReady<T>(user: object, start: () => T): Promise<T> {
    this.join(user)
    while (this.#renewal && (await within(PATIENCE_MS, this.#renewal.promise)));
    return start()
  }

  takePipes(): Pipes | undefined {
    if (!this.#makesPipes || this.#renewal || !this.#shell?.pid) return undefined
    const pipes = openPipes(this.#shell.pid)
    this.#makesPipes = pipes !== undefined
    this.#renew()
    return pipes
  }

  watch(group: number): void {
    this.#groups.add(group)
    this.#tell(`watch ${group}`)
  }

  forget(group: number): void {
    if (this.#groups.delete(group)) this.#tell(`forget ${group}`)
  }

  async leave(user: object): Promise<void> {
    this.#users.delete(user)
    const shell = this.#shell
    if (this.#users.size > 0 || !shell) return
    this.#lose(shell)
    await within(PATIENCE_MS, new Promise((resolve) => shell.once('close', resolve).stdin?.end()))
  }

  #start(): void {
    const shell = spawn('/bin/sh', ['-c', SCRIPT], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    })
    shell.on('error', () => this.#lose(shell)).on('exit', () => this.#lose(shell))
    if (!shell.pid) return
    this.#shell = shell
    shell.unref()
    for (const stream of [shell.stdin, shell.stdout] as Socket[]) stream.unref().on('error', () => this.#lose(shell))
    shell.stdout.on('data', () => this.#shell === shell && this.#endRenewal())
    for (const group of this.#groups) this.watch(group)
    this.#renew()
  }

  #renew(): void {
    if (!this.#makesPipes) return
    this.#renewal = Promise.withResolvers()
    this.#tell('pipes')
  }

  #endRenewal(): void {
    this.#renewal?.resolve(true)
    this.#renewal = undefined
  }

  #lose(shell: ChildProcess): void {
    if (this.#shell !== shell) return
    this.#shell = undefined
    this.#makesPipes = process.platform === 'linux'
    this.#endRenewal()
  }

  #tell(line: string): void {
    this.#shell?.stdin?.write(`${line}\n`)
  }
}

export const watchdog = (): Watchdog => processWide('watchdog', () => new Watchdog())
