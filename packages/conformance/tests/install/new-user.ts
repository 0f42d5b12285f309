import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, onTestFinished } from 'vitest'
import { type DshOptions, openWorkspace, runDsh, type Setup } from '../../src/index.ts'
import { run } from './run.ts'

export const snapshot = inject('snapshot')

export function manifestOf(folder: string): { name: string; version: string } {
  return JSON.parse(readFileSync(join(snapshot.checkout, folder, 'package.json'), 'utf8'))
}

/** What `scripts/pack` wrote for the package in this folder of the repository. */
export function tarballOf(folder: string): string {
  const { name, version } = manifestOf(folder)
  return join(snapshot.checkout, 'dist', `${name.replace('@', '').replace('/', '-')}-${version}.tgz`)
}

const DIALECTS = ['claude-code', 'codex'] as const
type Dialect = (typeof DIALECTS)[number]

/** Refuses a call that names the dialect, and notes each refusal. */
function guardOf(dialect: Dialect) {
  const command = `if grep -q made-${dialect}; then echo ran >> {{out}}/${dialect}; echo MARK-${dialect} >&2; exit 2; fi`
  return { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] } }
}

export const GUARDED: Setup = {
  files: { 'project/.claude/settings.json': guardOf('claude-code'), 'project/.codex/hooks.json': guardOf('codex') },
  model: DIALECTS.map((dialect) => ({ tools: [{ name: 'Bash', input: { command: `touch made-${dialect}` } }] })),
}

export const PROFILE = 'home/.dsh/profiles/headless'
export const INSTALLED_CLI = `${PROFILE}/node_modules/.bin/hookbridge`

/** Someone with a project, an empty home folder and DSH. `settings` are more variables for npm and pnpm. */
export async function newUser(setup: Setup = GUARDED, settings: Record<string, string> = {}) {
  const workspace = await openWorkspace(setup)
  onTestFinished(() => workspace.close())
  const installEnv = { ...snapshot.env, ...settings, HOME: workspace.home }
  const tryPlugin = (...args: string[]) =>
    runDsh(workspace, { args: ['plugin', '--profile', 'headless', ...args], env: installEnv, limitMs: 540_000 })

  async function plugin(...args: string[]): Promise<void> {
    const { exitCode, userOutput } = await tryPlugin(...args)
    if (exitCode !== 0) throw new Error(`dsh plugin ${args.join(' ')} failed\n${userOutput}`)
  }

  /** Runs DSH on the `GUARDED` project: each of these dialects' guards, and no other, has to block its call once. */
  async function expectBlocksBy(mounted: readonly Dialect[], options: DshOptions = {}): Promise<void> {
    const { exitCode, requests, userOutput } = await runDsh(workspace, options)
    const seen = DIALECTS.map((dialect) => ({
      guardRuns: workspace.read(`out/${dialect}`),
      callRan: workspace.read(`project/made-${dialect}`) !== undefined,
      modelWasTold: requests.some(({ text }) => text.includes(`MARK-${dialect}`)),
    }))
    const blocked = { guardRuns: 'ran\n', callRan: false, modelWasTold: true }
    const unguarded = { guardRuns: undefined, callRan: true, modelWasTold: false }
    const wanted = DIALECTS.map((dialect) => (mounted.includes(dialect) ? blocked : unguarded))
    expect({ exitCode, seen, userOutput }).toMatchObject({ exitCode: 0, seen: wanted })
  }

  return {
    workspace,
    tryPlugin,
    plugin,
    expectBlocksBy,
    npm: (folder: string, ...args: string[]) => run(['npm', ...args], workspace.path(folder), installEnv),
    /** Runs a program, named by its path in the workspace, in the project. */
    start: (program: string, ...args: string[]) =>
      run([workspace.path(program), ...args], workspace.cwd, workspace.env),
  }
}
