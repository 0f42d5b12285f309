import * as claudeCode from '@dsh-hookbridge/bridge-claude-code'
import * as codex from '@dsh-hookbridge/bridge-codex'
import { mountBridge } from '@dsh-hookbridge/host-dsh'
import { configFor } from '@dsh-hookbridge/runtime'

/** A key at the top is for every bridge that takes it; a block under a dialect's name is for that bridge alone. */
export interface HookbridgeConfig extends claudeCode.BridgeConfig, codex.BridgeConfig {
  readonly 'claude-code'?: claudeCode.BridgeConfig
  readonly codex?: codex.BridgeConfig
}

export const name = 'hookbridge'

const all = [claudeCode.parts, codex.parts]

export function apply(ctx: Parameters<typeof mountBridge>[0], config?: HookbridgeConfig): void {
  for (const parts of all) mountBridge(ctx, parts, configFor(parts, all, config), { bundled: true })
}
