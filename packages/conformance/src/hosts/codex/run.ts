import { mkdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { deadEndProxyEnv } from '../../loopback.ts'
import { probeCommand } from '../../probe.ts'
import { runTurns, startProgram, type Ending, type Trace } from '../../program.ts'
import { serveModel } from '../../scripted-model.ts'
import type { Workspace } from '../../workspace.ts'
import { COMPACT_PROMPT, responsesApi } from './api.ts'

const MODEL = 'gpt-5.5' // In the bundled catalogue, and calls its tools directly rather than from code mode.

/** Settings go on the command line, so that `config.toml` is the scenario's to write. */
function settingFlags(workspace: Workspace, modelUrl: string): string[] {
  const asks = workspace.setup.approvals === 'ask'
  const { command, args } = probeCommand(workspace)
  const probe = `mcp_servers.probe={command=${JSON.stringify(command)},args=${JSON.stringify(args)},required=true}`
  return [
    `model="${MODEL}"`,
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${modelUrl}/v1",env_key="MOCK_API_KEY",request_max_retries=0,stream_max_retries=0}`,
    `chatgpt_base_url="${modelUrl}"`,
    `compact_prompt="${COMPACT_PROMPT}"`,
    'analytics.enabled=false',
    'check_for_update_on_startup=false',
    `projects={${JSON.stringify(workspace.project)}={trust_level="trusted"}}`,
    `approval_policy="${asks ? 'on-request' : 'never'}"`,
    `sandbox_mode="${asks ? 'read-only' : 'danger-full-access'}"`,
    ...(workspace.setup.mcp ? [probe] : []),
  ].flatMap((setting) => ['-c', setting])
}

/** Codex loads plugins from marketplaces only, so the workspace becomes one. */
async function installPlugins(folders: string[], workspace: Workspace, codex: (...args: string[]) => Promise<Ending>) {
  const plugins = folders.map((folder) => {
    const manifest =
      workspace.read(`${folder}/.codex-plugin/plugin.json`) ?? workspace.read(`${folder}/.claude-plugin/plugin.json`)
    if (!manifest) throw new Error(`${folder} has no plugin manifest, which Codex needs`)
    const { name } = JSON.parse(manifest) as { name: string }
    return { name, source: { source: 'local', path: `./${relative(workspace.root, workspace.path(folder))}` } }
  })
  workspace.write({ '.agents/plugins/marketplace.json': { name: 'scenario', plugins } })
  await codex('plugin', 'marketplace', 'add', workspace.root)
  for (const { name } of plugins) await codex('plugin', 'add', `${name}@scenario`)
}

/** Runs `codex exec`, from the folder whose `node_modules` holds it. */
export async function runCodex(workspace: Workspace, install: string): Promise<Trace> {
  const { approvals, plugins, prompts } = workspace.setup
  const server = await serveModel(responsesApi(approvals), workspace.setup)
  const env = { MOCK_API_KEY: 'dummy', ...deadEndProxyEnv(server), ...workspace.env }
  mkdirSync(workspace.env.CODEX_HOME ?? join(workspace.home, '.codex'), { recursive: true })
  const start = [join(install, 'node_modules/@openai/codex/bin/codex.js'), ...settingFlags(workspace, server.url)]
  const codex = (...args: string[]) =>
    startProgram(workspace, { argv: [process.execPath, ...start, ...args], env }).ended
  try {
    if (plugins) await installPlugins(plugins, workspace, codex)
    const ending = await runTurns(prompts, (prompt, isFirst) =>
      codex('exec', '--dangerously-bypass-hook-trust', ...(isFirst ? [] : ['resume', '--last']), prompt),
    )
    return { ...ending, requests: server.requests }
  } finally {
    server.close()
  }
}
