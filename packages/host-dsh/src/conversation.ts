import type { Occurrence } from '@dsh-hookbridge/hook-protocol'
import { type Bridge, exportsFolderOf, HookSession, stateDirOf } from '@dsh-hookbridge/runtime'
import { cliCommand } from './cli-command.ts'
import type { Agent, Host } from './dsh.ts'
import { FileWatch } from './file-watch.ts'
import { ShellExports } from './tools/shell-exports.ts'
import { safeId } from './tracker.ts'
import { TrustQuestions } from './trust-question.ts'
import { UserChannel } from './user-channel.ts'

export interface ConversationOptions {
  /** The files of the skills that have been invoked. It outlives a reload of the plugin. */
  readonly skills: Set<string>
  onFileChange(change: Occurrence<'file-change'>): void
}

/** What a main session and its subagents share: the hooks, the user, the exports. */
export class Conversation {
  readonly id: string
  readonly hooks: HookSession
  readonly user: UserChannel
  readonly trust: TrustQuestions
  readonly exports: ShellExports
  readonly files: FileWatch
  /** Set while hooks are being loaded. Whatever needs them waits for it. */
  loading: Promise<void> | undefined
  readonly #skills: Set<string>

  constructor(host: Host, agent: Agent, options: ConversationOptions) {
    const { id, header } = agent.session
    this.id = safeId(header.origin === 'subagent' ? (header.parentSession ?? id) : id)
    this.user = new UserChannel(host, agent)
    this.hooks = new HookSession({
      cwd: header.cwd ?? process.cwd(),
      tell: (notice) => this.user.tell(notice),
      cli: cliCommand,
      hostCommand: this.user.takesCommands ? '/hooks' : undefined,
    })
    this.trust = new TrustQuestions(this.hooks, this.user)
    this.exports = new ShellExports(exportsFolderOf(stateDirOf(process.env), this.id))
    this.files = new FileWatch(this.hooks, (change) => options.onFileChange(change))
    this.#skills = options.skills
  }

  use(bridges: readonly Bridge[]): void {
    const loading = this.hooks
      .use(bridges)
      .then(async () => {
        for (const file of this.#skills) await this.hooks.invokeSkill(file)
      })
      .finally(() => {
        if (this.loading === loading) this.loading = undefined
      })
    this.loading = loading
  }

  async invokeSkill(file: string, signal: AbortSignal): Promise<void> {
    this.#skills.add(file)
    await this.hooks.invokeSkill(file)
    await this.trust.ask(signal)
  }
}
