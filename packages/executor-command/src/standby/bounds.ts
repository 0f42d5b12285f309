/** Where a process waits for its event: in an interpreter's start-up, in the shell, or nowhere. */
export type StandbyPath = 'node' | 'python' | 'bash' | 'shell' | 'cold'

/** For the whole host process, however many sessions and executors it has. */
export const STANDBY = {
  processes: 32,
  /** Of resident memory, going by what each kind of process typically takes. */
  megabytes: 300,
  /** An owner's processes go this long after its last `prepare`. */
  idleMs: 120_000,
} as const

/** What a gate waits for on stdin, ahead of the payload. */
export const RELEASE = '\n'
