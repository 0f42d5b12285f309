import type { Context } from '@deepseek-ai/cordis'
import { codexSource } from '@dsh-hookbridge/codex-loader'
import { codex } from '@dsh-hookbridge/dialect-codex'
import { commandExecutor } from '@dsh-hookbridge/executor-command'
import { mcpExecutor } from '@dsh-hookbridge/executor-mcp'
import { mountBridge } from '@dsh-hookbridge/host-dsh'
import type { BridgeParts, Config } from '@dsh-hookbridge/runtime'

export type BridgeConfig = Partial<Omit<Config, 'userDir'>> & { readonly codexHome?: string }

export const name = 'hookbridge-codex'

export const parts: BridgeParts = {
  dialect: codex,
  source: codexSource,
  executors: (config) => [commandExecutor(config), mcpExecutor()],
}

export function apply(ctx: Context, config?: BridgeConfig): void {
  mountBridge(ctx, parts, config)
}
