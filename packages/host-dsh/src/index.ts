import type { Context } from '@deepseek-ai/cordis'
import { Bridge, type BridgeParts } from '@dsh-hookbridge/runtime'
import type { Host, Session } from './dsh.ts'
import { Gate } from './gate.ts'

/** Raise it when a gate can no longer serve the bridges of the release before, or the other way round. */
const GATE_VERSION = 1

/** Shared by every copy of this package in the process, so its shape is fixed for good. */
interface Registry {
  readonly gates: WeakMap<object, Map<number, Pick<Gate, 'isClosed' | 'join' | 'warn'>>>
  readonly skills: WeakMap<Session, Set<string>>
}

const REGISTRY = Symbol.for('@dsh-hookbridge/gates')

export interface MountOptions {
  /** The bridge is part of the all-in-one, and gives way to one of its dialect that is mounted on its own. */
  readonly bundled?: boolean
}

/** Runs one dialect's hooks in DSH for as long as the plugin behind `ctx` is loaded. */
export function mountBridge(
  ctx: Context,
  parts: BridgeParts,
  config: unknown,
  { bundled = false }: MountOptions = {},
): void {
  const host = ctx as unknown as Host
  host.effect(() => gateOf(host.root).join({ bridge: new Bridge(parts, config), bundled }))
}

function gateOf(root: Host): Pick<Gate, 'join'> {
  const shared = globalThis as { [REGISTRY]?: Registry }
  const { gates, skills } = (shared[REGISTRY] ??= { gates: new WeakMap(), skills: new WeakMap() })
  const versions = gates.get(root) ?? new Map()
  gates.set(root, versions)
  for (const [version, { isClosed }] of versions) if (isClosed) versions.delete(version)
  const gate = versions.get(GATE_VERSION) ?? new Gate(root, skills)
  if (versions.set(GATE_VERSION, gate).size > 1) {
    gate.warn(
      "The Hookbridge packages in this profile are too far apart in version to share one gate. Each runs its own hooks, so one's guards may not see the other's rewrites. Update them together.",
    )
  }
  return gate
}
