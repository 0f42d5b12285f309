import type { Context } from '@deepseek-ai/cordis'
import { claudeCodeSource } from '@dsh-hookbridge/cc-loader'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { agentExecutor } from '@dsh-hookbridge/executor-agent'
import { commandExecutor } from '@dsh-hookbridge/executor-command'
import { httpExecutor } from '@dsh-hookbridge/executor-http'
import { mcpExecutor } from '@dsh-hookbridge/executor-mcp'
import { promptExecutor } from '@dsh-hookbridge/executor-prompt'
import { mountBridge } from '@dsh-hookbridge/host-dsh'
import type { BridgeParts, Config } from '@dsh-hookbridge/runtime'

export type BridgeConfig = Partial<Omit<Config, 'userDir' | 'model'>> & { readonly globalClaudeDir?: string }

export const name = 'hookbridge-claude-code'

export const parts: BridgeParts = {
  dialect: claudeCode,
  source: claudeCodeSource,
  executors: (config) => [commandExecutor(config), httpExecutor(), mcpExecutor(), promptExecutor(), agentExecutor()],
}

// No Cordis `Config` is exported: a value that it refused would keep DSH from starting. The bridge names the mistake instead.
export function apply(ctx: Context, config?: BridgeConfig): void {
  mountBridge(ctx, parts, config)
}
