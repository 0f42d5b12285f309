import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { deadEndProxyEnv } from '../../loopback.ts'
import { probeCommand } from '../../probe.ts'
import { runTurns, startProgram, type Trace } from '../../program.ts'
import { serveModel } from '../../scripted-model.ts'
import type { Workspace } from '../../workspace.ts'
import { messagesApi } from './api.ts'

const TOOLS = 'Bash,Read,Write,Edit,Glob,Grep,Agent,Skill,WebFetch'

interface OutputEvent {
  type: string
  subtype?: string
  message?: { content: { text?: string }[] }
  result?: string
  content?: string
}

/** What one line of output says to the user. Tool results and the raw output of hooks are not for the user. */
function shownText(line: string): string[] {
  if (!line.startsWith('{')) return [line]
  const { type, subtype, message, result = '', content = '' } = JSON.parse(line) as OutputEvent
  if (type === 'assistant') return message?.content.map(({ text = '' }) => text) ?? []
  if (type === 'result') return [result]
  return subtype === 'informational' ? [content] : []
}

function flagsOf(workspace: Workspace): string[] {
  const { approvals, plugins = [], mcp } = workspace.setup
  return [
    // With a plain-text prompt, Claude Code would run asyncRewake hooks in the foreground.
    ['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json'],
    ['--tools', TOOLS, '--permission-mode', 'manual'],
    approvals === 'ask' ? [] : ['--allowedTools', `${TOOLS},mcp__probe`],
    plugins.flatMap((folder) => ['--plugin-dir', workspace.path(folder)]),
    mcp ? ['--mcp-config', JSON.stringify({ mcpServers: { probe: probeCommand(workspace) } })] : [],
  ].flat()
}

/** Runs `claude -p`, from the folder whose `node_modules` holds it. */
export async function runClaude(workspace: Workspace, install: string): Promise<Trace> {
  const server = await serveModel(messagesApi, workspace.setup)
  const env = {
    ANTHROPIC_BASE_URL: server.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1', // So that `Agent` waits for its subagent.
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_TMPDIR: workspace.path('tmp'),
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    ...deadEndProxyEnv(server),
    ...workspace.env,
  }
  const program = join(install, 'node_modules/.bin/claude')
  const session = randomUUID()
  try {
    const ending = await runTurns(workspace.setup.prompts, (content, isFirst) => {
      const flags = [...flagsOf(workspace), isFirst ? '--session-id' : '--resume', session]
      const stdin = `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`
      return startProgram(workspace, { argv: [program, ...flags], env, stdin }).ended
    })
    const userOutput = ending.userOutput.split('\n').flatMap(shownText).join('\n')
    return { ...ending, userOutput, requests: server.requests }
  } finally {
    server.close()
  }
}
