import { mkdirSync } from 'node:fs'
import type { Page } from 'playwright-core'
import { readSessionLogs, type Reply, type RunningDsh, type Setup, type Workspace } from '../../src/index.ts'
import { Chat } from './chat.ts'

/** A running web app, with its files, its scripted model and a browser on it. */
export class App {
  readonly workspace: Workspace
  readonly dsh: RunningDsh
  readonly chat: Chat
  #folder = ''
  #turns = 0
  #earlierRequests = 0

  constructor(workspace: Workspace, dsh: RunningDsh, page: Page) {
    this.workspace = workspace
    this.dsh = dsh
    this.chat = new Chat(page)
  }

  /** Opens a blank session in a new folder. `userHooks` need no trust, and replace those of earlier tests. */
  async open(name: string, userHooks: object, files: Setup['files'] = {}): Promise<void> {
    this.#folder = `home/${name}`
    this.#earlierRequests = this.dsh.requests.length
    for (const replies of Object.values(this.dsh.due)) replies.length = 0
    mkdirSync(this.workspace.path(`${this.#folder}/.git`), { recursive: true })
    this.workspace.write({ 'home/.claude/settings.json': { hooks: userHooks } })
    this.write(files)
    await this.chat.addWorkspace(this.workspace.path(this.#folder), name)
  }

  /** Paths are relative to the open folder. */
  write(files: NonNullable<Setup['files']>): void {
    for (const [file, content] of Object.entries(files)) this.workspace.write({ [`${this.#folder}/${file}`]: content })
  }

  read(file: string): string | undefined {
    return this.workspace.read(`${this.#folder}/${file}`)
  }

  payloads(name: string): unknown[] {
    const lines = (this.workspace.read(`out/${name}`) ?? '').split('\n').slice(0, -1)
    return lines.map((line): unknown => JSON.parse(line))
  }

  /** The main agent's requests since the folder was opened. */
  get requests(): string[] {
    return this.dsh.requests.slice(this.#earlierRequests).flatMap(({ lane, text }) => (lane === 'main' ? text : []))
  }

  /** What DSH has stored so far of the open folder's session. */
  get eventTypes(): string[] {
    const log = readSessionLogs(this.workspace).find(({ header }) => header.cwd === this.workspace.path(this.#folder))
    return log?.events.map(({ type }) => type) ?? []
  }

  /** Sends a prompt that the model answers with `replies`. Gives the function that waits for the turn's end. */
  async begin(prompt: string, ...replies: Reply[]): Promise<() => Promise<void>> {
    const text = replies.at(-1)?.text ?? `Finished turn ${++this.#turns}.`
    this.dsh.due.main.push(...replies.filter((reply) => reply.text !== text), { text })
    await this.chat.send(prompt)
    return async () => {
      await this.chat.page.getByText(text).waitFor()
      await this.chat.idle()
    }
  }

  async turn(prompt: string, ...replies: Reply[]): Promise<void> {
    const ended = await this.begin(prompt, ...replies)
    await ended()
  }
}
