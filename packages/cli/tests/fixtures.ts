import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { type Io, main } from '../src/index.ts'

export const SETTINGS = '.claude/settings.json'
export const CODEX_HOOKS = '.codex/hooks.json'

/** Files by path, from the project or, after `~/`, from the home folder. Scripts (`#!`) are executable. */
export type Files = Record<string, string | object>

/** A config with one group on one event. A handler given as text is a command. */
export function hooks(event: string, handlers: string | object | (string | object)[], group: object = {}) {
  const handlerOf = (each: string | object) => ({
    type: 'command',
    ...(typeof each === 'string' ? { command: each } : each),
  })
  return { hooks: { [event]: [{ ...group, hooks: [handlers].flat().map(handlerOf) }] } }
}

export const prints = (output: object): string => `echo '${JSON.stringify(output)}'`

export function profile(name: string, bundles: string[], patch = '[]'): Files {
  return {
    [`~/.dsh/profiles/${name}/package.json`]: { dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', ...bundles] } } },
    [`~/.dsh/profiles/${name}/cordis.patch.yml`]: patch,
  }
}

/** A throwaway home and project, with the command run in it. */
export function project(files: Files = {}, { name = 'project', env: extra = {} } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hookbridge-cli-')))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const [home, cwd] = [join(root, 'home'), join(root, name)]
  const env = { HOME: home, PATH: process.env.PATH, ...extra }
  const pathOf = (file: string) => (file.startsWith('~/') ? join(home, file.slice(2)) : join(cwd, file))

  function write(more: Files): void {
    for (const [file, content] of Object.entries(more)) {
      const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2)
      mkdirSync(dirname(pathOf(file)), { recursive: true })
      writeFileSync(pathOf(file), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
    }
  }

  async function cli(argv: string | string[], { isTTY, ...io }: Partial<Io> & { isTTY?: boolean } = {}) {
    const printed = { stdout: '', stderr: '' }
    const sink = (stream: keyof typeof printed) => ({ isTTY, write: (text: string) => (printed[stream] += text) })
    const args = typeof argv === 'string' ? argv.split(' ') : argv
    const code = await main(args, { cwd, env, stdout: sink('stdout'), stderr: sink('stderr'), ...io })
    return { code, ...printed }
  }

  async function json(argv: string | string[]) {
    const { code, stdout } = await cli(typeof argv === 'string' ? `${argv} --json` : [...argv, '--json'])
    return { code, ...JSON.parse(stdout) }
  }

  const states = async (options = ''): Promise<string[]> =>
    (await json(`list${options}`)).hooks.map(({ state }: { state: string }) => state)

  write({ '.git/HEAD': 'ref: refs/heads/main\n', '~/.keep': '', ...files })
  return { cwd, env, pathOf, write, cli, json, states }
}

export async function trustedProject(...args: Parameters<typeof project>) {
  const made = project(...args)
  await made.cli('trust')
  return made
}
