import type { Env } from '@dsh-hookbridge/hook-protocol'

export interface Sink {
  write(text: string): unknown
  readonly isTTY?: boolean
}

/** All that the command takes from its process. */
export interface Io {
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean }
  readonly stdout: Sink
  readonly stderr: Sink
  readonly env: Env
  readonly cwd: string
  /** Ends `log --follow`, and cancels hooks that are running. */
  readonly signal: AbortSignal
}

/** `given`, completed from this process. Standard input is opened only if a command reads it. */
export function completeIo(given: Partial<Io>): Io {
  const readerLeft = new AbortController()
  if (!given.stdout) process.stdout.on('error', () => readerLeft.abort())
  if (!given.stderr) process.stderr.on('error', () => {})
  return {
    get stdin() {
      return given.stdin ?? process.stdin
    },
    stdout: given.stdout ?? process.stdout,
    stderr: given.stderr ?? process.stderr,
    env: given.env ?? process.env,
    cwd: given.cwd ?? '.',
    signal: given.signal ?? readerLeft.signal,
  }
}
