import { existsSync, readFileSync } from 'node:fs'
import { claudeCodeSource } from '@dsh-hookbridge/cc-loader'
import { codexSource } from '@dsh-hookbridge/codex-loader'
import { claudeCode } from '@dsh-hookbridge/dialect-claude-code'
import { codex } from '@dsh-hookbridge/dialect-codex'
import { commandExecutor } from '@dsh-hookbridge/executor-command'
import { onTestFinished } from 'vitest'
import { before, layOut, shellCall } from '../../hook-protocol/tests/fixtures.ts'
import { Bridge, type BridgeParts, factsAt, HookSession } from '../src/index.ts'

const executors = () => [commandExecutor({ standby: false })]
export const PARTS: BridgeParts[] = [
  { dialect: claudeCode, source: claudeCodeSource, executors },
  { dialect: codex, source: codexSource, executors },
]

/** A folder in which sessions of both dialects can be opened, each as a new process would open it. */
export function workplace(files: Parameters<typeof layOut>[0]) {
  const folder = layOut(files)

  async function open(cwd = 'project', config: object = {}, env: object = {}) {
    const told: string[] = []
    const bridges = PARTS.map(
      (parts) =>
        new Bridge(
          parts,
          { managedDir: folder.managedDir, ...config },
          { ...folder.env, ...env },
          folder.path('project'),
        ),
    )
    onTestFinished(async () => {
      await Promise.all(bridges.map((bridge) => bridge.dispose()))
    })
    const session = new HookSession({ cwd: folder.path(cwd), tell: ({ text }) => told.push(text) })
    await session.use(bridges)
    const commandsIn = (wanted: string) =>
      session.sets
        .flatMap((set) => set.list())
        .flatMap(({ hook, state }) => (state === wanted ? hook.declared.command : []))
    return {
      session,
      bridges,
      told,
      active: () => commandsIn('active'),
      held: () => commandsIn('held'),
      call: (command = 'ls') => session.judge(before(shellCall(command)), { facts: factsAt(folder.path(cwd)) }),
      trust: async () => {
        for (const { review } of session.reviews) await review.approve()
        await session.reload()
      },
    }
  }

  const read = (name: string) => (existsSync(folder.path(name)) ? readFileSync(folder.path(name), 'utf8') : undefined)
  return { ...folder, open, read }
}
