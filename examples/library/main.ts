// Asks a folder's Claude Code hooks about a shell command, with no DeepSeek Harness.
// Usage: node main.ts FOLDER COMMAND. There is no trust step here: the folder's hooks run unasked.
import { readFileSync } from 'node:fs'
import { devNull } from 'node:os'
import { resolve } from 'node:path'
import { claudeCodeSource } from '@dsh-hookbridge/cc-loader'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { commandExecutor } from '@dsh-hookbridge/executor-command'
import { HookIndex, merge, type Occurrence, runHooks, type Scene } from '@dsh-hookbridge/hook-protocol'

const [folder = 'project', command = 'git push --force'] = process.argv.slice(2)

// The loader finds the hooks.
const options = { env: process.env, enableGlobal: false }
const place = claudeCodeSource.locate(resolve(folder), options)
const { layers, diagnostics } = await claudeCodeSource.read(place, options)
for (const { message } of diagnostics) console.error(message)
const config = claudeCodeSource.combine(layers)

// The host, which is this program, says what is about to happen and where.
const occurrence: Occurrence = {
  kind: 'tool-before',
  call: { id: 'call-1', kind: 'shell', nativeName: 'shell', args: { command } },
}
const scene: Scene = {
  ...place,
  sessionId: 'example',
  model: 'none',
  permissions: { sandbox: 'workspace-write', asks: true, planning: false },
  transcriptPath: devNull,
  readFile: (path) => readFileSync(path, 'utf8'),
  saveText: () => devNull,
  exportsFile: () => devNull,
}

// The engine selects and runs the hooks, the dialect translates, and the executor starts the processes.
const executor = commandExecutor({ standby: false })
const hooks = (await HookIndex.build(claudeCode, config.hooks)).select(occurrence, scene)
const env = { ...claudeCode.inherit(process.env), ...config.env }
const verdict = merge(await runHooks(hooks, occurrence, { dialect: claudeCode, executors: [executor], scene, env }))
await executor.dispose?.()

console.log(verdict.decision ? `${verdict.decision}: ${verdict.reason}` : 'no objection')
