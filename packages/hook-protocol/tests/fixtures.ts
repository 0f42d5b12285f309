// For the tests of every package.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import {
  type Dialect,
  type Hook,
  hookOf,
  type JsonObject,
  type Occurrence,
  type Scene,
  type ToolCall,
} from '../src/index.ts'

export const SCENE: Scene = {
  sessionId: 'session',
  cwd: '/app',
  projectDir: '/app',
  homeDir: '/home/me',
  model: 'model',
  permissions: { sandbox: 'workspace-write', asks: true, planning: false },
  transcriptPath: '/transcript.jsonl',
  readFile: () => undefined,
  saveText: () => '/saved.txt',
  exportsFile: () => '/exports.sh',
}

export const shellCall = (command: string): ToolCall => ({
  id: 'call',
  kind: 'shell',
  nativeName: 'bash',
  args: { command },
})
export const before = (call: ToolCall): Occurrence => ({ kind: 'tool-before', call })

export function hookFor(dialect: Dialect, event: string, declared: JsonObject = {}, matcher?: string): Hook {
  const declaration = {
    event,
    matcher,
    declared: { type: 'command', command: 'hook', ...declared },
    path: ['hooks', event, 0, 'hooks', 0],
  }
  const hook = hookOf(dialect, declaration, { scope: 'user', file: '/hooks.json', label: 'user' })
  if (typeof hook === 'string') throw new Error(hook)
  return hook
}

export const hooksFile = (event: string, ...commands: string[]) => ({
  hooks: { [event]: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
})

/** A throwaway folder with a `home` and a `project` that is a repository. An object is written as JSON. */
export function layOut(files: Record<string, string | Buffer | object> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hookbridge-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const path = (name: string) => join(root, name)
  function write(more: typeof files): void {
    for (const [name, content] of Object.entries(more)) {
      const data = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2)
      mkdirSync(dirname(path(name)), { recursive: true })
      const filled = typeof data === 'string' ? data.replaceAll('{{root}}', root) : data
      writeFileSync(path(name), filled, { mode: String(data).startsWith('#!') ? 0o755 : 0o644 })
    }
  }
  write({ 'home/.keep': '', 'project/.git/HEAD': 'ref: refs/heads/main\n', ...files })
  return { root, path, write, env: { HOME: path('home'), PATH: process.env.PATH }, managedDir: path('managed') }
}

/** The files that make `folder` a linked worktree of `project`. */
export const worktreeAt = (folder: string) => ({
  [`${folder}/.git`]: `gitdir: {{root}}/project/.git/worktrees/${folder}\n`,
  [`project/.git/worktrees/${folder}/gitdir`]: `{{root}}/${folder}/.git\n`,
})
