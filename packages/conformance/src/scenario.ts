import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** A call in Claude Code's terms, which each host turns into its own. Any other name is passed on as it is. */
export interface ScriptedCall {
  name: string
  input?: Record<string, unknown>
  /** DSH only: sent verbatim in place of `input`, so it need not be JSON. */
  arguments?: string
}

export interface Reply {
  text?: string
  tools?: ScriptedCall[]
  /** The answer to a prompt or agent hook. */
  verdict?: { ok: boolean; reason?: string; impossible?: boolean }
  /** An HTTP status to fail with. */
  error?: number
  delayMs?: number
  reasoning?: string
  /** In tokens. `cached` is the part of `input` that the provider had cached. */
  usage?: { input: number; output: number; cached?: number }
}

/** Scripted replies, in order, for each lane. After the last, the model says "done". */
export interface Replies {
  model?: Reply[]
  subagentModel?: Reply[]
  hookModel?: Reply[]
  /** For housekeeping: titles and summaries. */
  otherModel?: Reply[]
}

export type Lane = 'main' | 'subagent' | 'hook' | 'other'

interface HttpReply {
  status?: number
  body?: unknown
  headers?: Record<string, string>
  delayMs?: number
}

export interface TextCheck {
  contains?: string | string[]
  lacks?: string | string[]
}

export type Check =
  | ({ file: string; exists?: boolean; lines?: number } & TextCheck)
  | { payload: string; index?: number; has?: object; without?: string[] }
  | ({ request: number | 'last' | 'any'; lane?: Lane } & TextCheck)
  | { requests: number; lane?: Lane }
  | { httpRequest: number; headers?: object; has?: object }
  | { httpRequests: number }
  | { userSees: string | string[] }

/** What a run starts from. `docs/conformance.md` describes each key. */
export interface Setup extends Replies {
  files?: Record<string, string | object>
  /** The real name of the folder that paths call `project`. */
  projectName?: string
  cwd?: string
  env?: Record<string, string>
  prompts?: string[]
  approvals?: 'bypass' | 'ask'
  plugins?: string[]
  mcp?: boolean
  http?: HttpReply[]
}

export interface Scenario extends Setup {
  id: string
  title: string
  expect: Check[]
}

export const SCENARIOS_DIR = join(import.meta.dirname, '../scenarios')

/** The scenarios of one file, or of every file in a folder. */
export function loadScenarios(path: string): Scenario[] {
  if (!statSync(path).isDirectory()) return JSON.parse(readFileSync(path, 'utf8')) as Scenario[]
  const names = readdirSync(path).filter((name) => name.endsWith('.json'))
  return names.toSorted().flatMap((name) => loadScenarios(join(path, name)))
}
