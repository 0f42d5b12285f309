import { realpathSync } from 'node:fs'
import type { ProcessRules, RunResult } from '@dsh-hookbridge/hook-protocol'
import { HookProcess } from '../hook-process.ts'
import type { Invocation } from '../invocation.ts'
import { supervise } from '../supervise.ts'
import { watchdog } from '../watchdog.ts'
import { RELEASE } from './bounds.ts'
import { Stamps } from './stamps.ts'
import type { Target } from './target.ts'

interface Proof {
  readonly holds: boolean
  readonly stamps: Stamps
}

const RULES: ProcessRules = { shell: 'sh', termGraceMs: 0, firstLineDetaches: false, backgroundAtOnce: 1 }
const TIMEOUT_MS = 20_000
const MOST_PROOFS = 500
const MARK = 'past the gate'

const proofs = new Map<string, Proof>()

/**
 * A gate that is skipped would run the user's hook early, so each interpreter first shows, on a script of ours, that it
 * stops there: only then is the release missing from the script's input.
 */
export async function proveGate(target: Target, gated: Invocation, lifetime: AbortSignal): Promise<Proof> {
  const { interpreter, file, flags } = target
  const variables = Object.entries(gated.env).filter(([name]) => interpreter.startUpVariable.test(name))
  const key = JSON.stringify([file, flags, gated.cwd, variables])
  const known = proofs.get(key)
  if (known?.stamps.unchanged()) return known

  const stamps = new Stamps()
  stamps.add(file)
  stamps.add(interpreter.gate)
  const args = [...flags.filter((flag) => !flag.startsWith('--input-type')), interpreter.probe]
  const result = await runProbe({ ...gated, form: 'program', file, args }, lifetime)
  const [input, executable = '', ...read] = result.status === 'exited' ? result.stdout.trimEnd().split('\n') : []
  for (const path of read) stamps.add(path)
  // A launcher that picks an interpreter may pick another next time.
  const proof = { holds: input === MARK && realpathSync(executable) === realpathSync(file), stamps }
  if (proofs.size >= MOST_PROOFS) proofs.clear()
  if (!lifetime.aborted) proofs.set(key, proof)
  return proof
}

async function runProbe(invocation: Invocation, lifetime: AbortSignal): Promise<RunResult> {
  try {
    const probe = await watchdog().whenReady(invocation, () => HookProcess.start(invocation))
    const signal = AbortSignal.any([lifetime, AbortSignal.timeout(TIMEOUT_MS)])
    const run = supervise(probe, RELEASE + MARK, { process: RULES, signal, detach() {} })
    await run.over
    return await run.result
  } finally {
    await watchdog().leave(invocation)
  }
}
