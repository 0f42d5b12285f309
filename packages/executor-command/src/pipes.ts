import { closeSync, constants, fstatSync, openSync } from 'node:fs'

type Descriptors = [stdin: number, stdout: number, stderr: number]

/** Real pipes. On the socket pairs that Node would use, Linux refuses to open `/dev/stdin` and `/dev/stderr`. */
export interface Pipes {
  readonly ours: Descriptors
  readonly theirs: Descriptors
}

/**
 * Opens both ends of the pipes that process `pid` holds as descriptors 3 to 5. Gives nothing where the system has no
 * such pipes to offer, and throws if descriptors have run out.
 */
export function openPipes(pid: number): Pipes | undefined {
  const { O_RDONLY: read, O_WRONLY: write, O_NONBLOCK } = constants
  const opened: number[] = []
  const open = (held: number, mode: number) => {
    // The child's ends become blocking again as it starts.
    const descriptor = openSync(`/proc/${pid}/fd/${held}`, mode | O_NONBLOCK)
    opened.push(descriptor)
    return descriptor
  }
  try {
    const theirs: Descriptors = [open(3, read), open(4, write), open(5, write)]
    // Node's `realpathSync` reads the buffer of the last plain stat, and stops following links if that was of a pipe.
    // The host would then resolve its next import wrongly. A `bigint` stat has a buffer of its own.
    if (!fstatSync(theirs[0], { bigint: true }).isFIFO()) throw new Error('this shell keeps here-documents in files')
    return { theirs, ours: [open(3, write), open(4, read), open(5, read)] }
  } catch (error) {
    closeAll(opened)
    if (/^E[MN]FILE$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error
    return undefined
  }
}

export function closeAll(descriptors: readonly number[] = []): void {
  for (const descriptor of descriptors) closeSync(descriptor)
}
