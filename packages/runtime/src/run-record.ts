import {
  describeHandler,
  type Env,
  type HookRun,
  type Occurrence,
  type Scene,
  type SessionFacts,
} from '@dsh-hookbridge/hook-protocol'
import type { Bridge } from './bridge.ts'
import type { RunRecord, RunStatus } from './history.ts'
import { clipped, withoutSecrets } from './safe-text.ts'

const LONGEST_TEXT = 300
const LARGEST_PAYLOAD = 256 * 1024
/** With these the shell is speaking, of the command and not of the payload. */
const SHELL_EXIT_CODES = [126, 127]

export function statusOf({ result, outcome }: HookRun): RunStatus {
  if (result.status === 'cancelled') return 'cancelled'
  if (result.status === 'detached') return 'background'
  if (outcome.decision === 'deny') return 'blocked'
  if (outcome.halt !== undefined) return 'halted'
  if (outcome.decision === 'ask') return 'asked'
  if (outcome.call || outcome.result) return 'rewrote'
  if (outcome.problem) return 'failed'
  return outcome.decision === 'allow' ? 'allowed' : 'ok'
}

export interface Occasion {
  readonly firing: string
  readonly at: number
  readonly occurrence: Occurrence
  readonly facts: SessionFacts
  readonly scene: Scene
  readonly env: Env
}

/** What a hook prints may quote its payload, so that is kept only where payloads are. */
export function recordOf(run: HookRun, late: boolean, occasion: Occasion, { dialect, config }: Bridge): RunRecord {
  const { hook, result, outcome } = run
  const { firing, at, occurrence, facts, scene, env } = occasion
  const safe = (text: string) => clipped(withoutSecrets(text, env), LONGEST_TEXT)
  const quotesHook = result.status === 'exited' && !SHELL_EXIT_CODES.includes(result.code)
  const problem = quotesHook ? outcome.problem?.split(':')[0] : outcome.problem
  const detail = config.recordPayloads ? (outcome.problem ?? outcome.halt ?? outcome.reason) : problem
  return {
    firing,
    at,
    session: facts.sessionId,
    project: scene.projectDir,
    dialect: hook.dialect,
    event: hook.event,
    subject: dialect.events[hook.event]?.subject?.(occurrence, facts).names[0],
    hook: hook.id,
    command: safe(describeHandler(hook.handler)),
    status: statusOf(run),
    exitCode: result.status === 'exited' ? result.code : undefined,
    ms: Math.round(run.durationMs * 10) / 10,
    late: late || undefined,
    detail: detail && safe(detail),
    replay: config.recordPayloads ? replayOf(occasion) : undefined,
  }
}

function replayOf({ occurrence, facts, env }: Occasion): RunRecord['replay'] {
  const text = JSON.stringify({ occurrence, facts })
  if (text.length > LARGEST_PAYLOAD) return undefined
  return JSON.parse(text, (_key, value: unknown) => (typeof value === 'string' ? withoutSecrets(value, env) : value))
}
