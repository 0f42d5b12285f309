const MEGABYTE = 1024 * 1024

/** Past any of these comes a refusal that names it. `docs/security.md` lists them for users. */
export const LIMITS = {
  configBytes: 8 * MEGABYTE,
  nesting: 64,
  handlersPerEvent: 5000,
  /** Each of stdout, stderr and an HTTP body. */
  outputBytes: 32 * MEGABYTE,
  /** Further processes queue. */
  processesAtOnce: 64,
  matcherMs: 100,
  rewakes: 50,
} as const

export const megabytes = (bytes: number): string => `${bytes / MEGABYTE} MB`
