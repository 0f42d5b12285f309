import type { ChildProcess } from 'node:child_process'
import { join } from 'node:path'
import { runTurns, startProgram, type Ending, type Trace } from '../../program.ts'
import type { ModelRequest, ModelServer } from '../../scripted-model.ts'
import type { Workspace } from '../../workspace.ts'
import { startModelServer, type ChatRequest } from './api.ts'
import { DEFAULT_INSTALL, type DshOptions } from './options.ts'
import { writeProfile } from './profile.ts'

export type DshTrace = Trace<ChatRequest>

export interface RunningDsh {
  child: ChildProcess
  /** Grows as requests arrive. */
  requests: ModelRequest<ChatRequest>[]
  due: ModelServer['due']
  /** What DSH has printed so far. */
  output: () => string
  trace: Promise<DshTrace>
}

/** The whole environment for a DSH that talks to a scripted model and to nothing else. */
export function dshEnv(workspace: Workspace, modelUrl: string, options: DshOptions = {}): Record<string, string> {
  const { approvals = workspace.setup.approvals, install = DEFAULT_INSTALL } = options
  return {
    DEEPSEEK_API_KEY: 'dummy',
    DEEPSEEK_BASE_URL: modelUrl,
    DEEPSEEK_SEARCH_BASE_URL: modelUrl,
    DSH_HOME: workspace.dshHome,
    DSH_PERMISSION_MODE: approvals === 'ask' ? 'workspace-write' : 'danger-full-access',
    DSH_TELEMETRY_DISABLED: '1',
    NODE_COMPILE_CACHE: join(install, 'node_modules/.cache/node'),
    ...workspace.env,
    ...options.env,
  }
}

function launch(workspace: Workspace, modelUrl: string, options: DshOptions, prompt: string) {
  const { install = DEFAULT_INSTALL, profile = 'headless', limitMs } = options
  const { args = ['--profile', profile, '--', '--', prompt] } = options
  writeProfile(workspace, options)
  const program = join(install, 'node_modules/@deepseek-ai/dsh/lib/bin.js')
  const env = dshEnv(workspace, modelUrl, options)
  return startProgram(workspace, { argv: [process.execPath, program, ...args], env, limitMs })
}

function unlessCrashed(ending: Ending): Ending {
  const crashAt = ending.stderr.search(/^(Error: dsh: |dsh: fatal )/m)
  if (crashAt >= 0) throw new Error(ending.stderr.slice(crashAt, crashAt + 2000))
  return ending
}

/** Runs DSH once for each prompt, carrying on the workspace's latest session. Rejects if DSH crashes or hangs. */
export async function runDsh(workspace: Workspace, template: DshOptions = {}): Promise<DshTrace> {
  const options = workspace.fill(template)
  const script = { ...workspace.setup, ...options }
  const server = await startModelServer(script)
  try {
    const ending = await runTurns(script.prompts, (prompt, isFirst) => {
      const turnOptions = isFirst ? options : { ...options, resume: true }
      return launch(workspace, server.url, turnOptions, prompt).ended.then(unlessCrashed)
    })
    return { ...ending, requests: server.requests }
  } finally {
    server.close()
  }
}

/** As `runDsh`, for the first prompt alone, and without waiting for the end. */
export async function startDsh(workspace: Workspace, template: DshOptions = {}): Promise<RunningDsh> {
  const options = workspace.fill(template)
  const script = { ...workspace.setup, ...options }
  const server = await startModelServer(script)
  const { requests, due } = server
  const { child, output, ended } = launch(workspace, server.url, options, script.prompts?.[0] ?? 'go')
  const trace = ended.then((ending) => ({ ...unlessCrashed(ending), requests })).finally(() => server.close())
  return { child, requests, due, output, trace }
}
