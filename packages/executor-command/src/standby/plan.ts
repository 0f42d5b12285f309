import { realpathSync } from 'node:fs'
import type { Invocation } from '../invocation.ts'
import type { StandbyPath } from './bounds.ts'
import { unsettlesBash } from './interpreters.ts'
import { proveGate } from './probe.ts'
import { Stamps } from './stamps.ts'
import { targetOf } from './target.ts'

/** How to start a hook's process ahead of its event. */
export interface Plan {
  readonly path: Exclude<StandbyPath, 'cold'>
  readonly gated: Invocation
  /** Once these change, the process is no longer what a cold start would give. */
  readonly stamps: Stamps
  readonly megabytes: number
}

/** Resident memory at the gate, with the shell above it, rounded up. */
const MEGABYTES = { node: 50, typescript: 80, python: 16, bash: 7, shell: 4 }

/** On the command's own line, so that line numbers stay. */
const SHELL_GATE = 'read -r hookbridge || exit 0; unset hookbridge; '
const BASH_SHELL_GATE = 'hookbridge_last=$_; read -r _ || exit 0; SECONDS=0; unset hookbridge_last "$hookbridge_last"; '

/** Gives nothing where only a cold start is sure to be right. */
export async function planFor(invocation: Invocation, lifetime: AbortSignal): Promise<Plan | undefined> {
  if (invocation.form === 'powershell') return undefined
  try {
    const shellPlan = invocation.form === 'posix' ? shellPlanFor(invocation) : undefined
    // A shell that cannot wait cleanly cannot be started early to run an interpreter either.
    if (invocation.form === 'posix' && !shellPlan) return undefined
    return (await interpreterPlanFor(invocation, lifetime).catch(() => undefined)) ?? shellPlan
  } catch {
    return undefined
  }
}

function shellPlanFor(invocation: Invocation): Plan | undefined {
  const { file, args, env } = invocation
  const shell = /\/(sh|dash|bash|busybox)$/.exec(realpathSync(file))?.[1]
  // Where `sh` is no link, as on macOS, it may well be bash.
  const maybeBash = shell === 'bash' || shell === 'sh'
  if (!shell || (maybeBash && unsettlesBash(env))) return undefined
  const gate = maybeBash ? BASH_SHELL_GATE : SHELL_GATE
  const gated = { ...invocation, args: args.with(-1, gate + args.at(-1)) }
  return { path: 'shell', gated, stamps: stampsOfFolder(invocation), megabytes: MEGABYTES.shell }
}

async function interpreterPlanFor(invocation: Invocation, lifetime: AbortSignal): Promise<Plan | undefined> {
  const stamps = stampsOfFolder(invocation)
  const target = targetOf(invocation, stamps)
  const gateEnv = target?.interpreter.gateEnv(invocation.env, target.interpreter.gate)
  if (!target || !gateEnv) return undefined
  const gated = { ...invocation, env: { ...invocation.env, ...gateEnv } }
  const proof = await proveGate(target, gated, lifetime)
  if (!proof.holds) return undefined
  stamps.include(proof.stamps)

  const path = target.interpreter.name
  const typescript = path === 'node' && /\.[cm]?ts\b/.test([invocation.file, ...invocation.args].join(' '))
  return { path, gated, stamps, megabytes: MEGABYTES[typescript ? 'typescript' : path] }
}

function stampsOfFolder({ cwd }: Invocation): Stamps {
  const stamps = new Stamps()
  stamps.addIdentity(cwd)
  return stamps
}
