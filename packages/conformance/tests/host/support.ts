import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { it, type TestContext, vi } from 'vitest'
import {
  CLAUDE_CODE_BRIDGE,
  CODEX_BRIDGE,
  type DshOptions,
  openWorkspace,
  readSessionLogs,
  type Reply,
  type Row,
  runDsh,
  type Setup,
  startDsh,
} from '../../src/index.ts'

export const USER_SETTINGS = 'home/.claude/settings.json'
export const PROJECT_SETTINGS = 'project/.claude/settings.json'
export const CODEX_HOOKS = 'project/.codex/hooks.json'
export const TRUST_ALL = { trust: 'all' }

type Handler = string | ({ matcher?: string } & Record<string, unknown>)

/** A hooks file with a group for each handler. Text is a command. */
export function hooks(events: Record<string, Handler | Handler[]>): { hooks: object } {
  const groupOf = (handler: Handler) => {
    const { matcher, ...rest } = typeof handler === 'string' ? { command: handler, matcher: undefined } : handler
    return { matcher, hooks: [{ type: 'command', ...rest }] }
  }
  return {
    hooks: Object.fromEntries(Object.entries(events).map(([event, list]) => [event, [list].flat().map(groupOf)])),
  }
}

/** A command that keeps its payload for `payloads(name)`. */
export const capture = (name: string) => `jq -c . >> {{out}}/${name}.jsonl`
export const prints = (output: object) => `echo '${JSON.stringify(output)}'`
export const says = (event: string, output: object) =>
  prints({ hookSpecificOutput: { hookEventName: event, ...output } })
export const refuses = (reason: string) => `echo ${reason} >&2; exit 2`
export const until = (file: string) => `for i in $(seq 300); do [ -e ${file} ] && break; sleep 0.1; done`

export const call = (name: string, input: Record<string, unknown>): Reply => ({ tools: [{ name, input }] })
export const bash = (command: string) => call('Bash', { command })

export const bothBridges = (config: object = TRUST_ALL) =>
  [CLAUDE_CODE_BRIDGE, CODEX_BRIDGE].map((name) => ({ name, config }))

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 50 })

async function open(setup: Setup, { onTestFinished }: TestContext) {
  const workspace = await openWorkspace(setup)
  onTestFinished(() => workspace.close())
  const withDefaults = (options: DshOptions): DshOptions => ({ plugins: bothBridges(), invariants: true, ...options })
  let plugins = 0

  /** A row for a plugin whose `apply(ctx)` has this body. */
  function peer(body: string, inject: string[] = []): Row {
    const id = `peer-${++plugins}`
    const source = `import * as fs from 'node:fs'\nexport const inject = ${JSON.stringify(inject)}\nexport function apply(ctx) {\n${body}\n}\n`
    workspace.write({ [`peers/${id}.mjs`]: source })
    return { id, name: workspace.path(`peers/${id}.mjs`) }
  }

  return {
    ...workspace,
    peer,
    run: (options: DshOptions = {}) => runDsh(workspace, withDefaults(options)),
    start: (options: DshOptions = {}) => startDsh(workspace, withDefaults(options)),
    /** Runs `script` in place of the headless app's one prompt, with the helpers of `plugins/driver.mjs` in scope. */
    drive(script: string, options: DshOptions = {}) {
      const driver = JSON.stringify(join(import.meta.dirname, 'plugins/driver.mjs'))
      const row = peer(
        `import(${driver}).then(({ drive }) => drive(ctx, async ({ create, say, command, waitFor }) => {\n${script}\n}))`,
      )
      const patches = [{ id: 'headless-runner', disabled: true }, ...(options.patches ?? [])]
      return runDsh(
        workspace,
        withDefaults({ ...options, resume: false, patches, extraRows: [row, ...(options.extraRows ?? [])] }),
      )
    },
    exists: (path: string) => workspace.read(path) !== undefined,
    payloads: (name: string) => jsonLines(workspace.read(`out/${name}.jsonl`)),
    events: (type: string) =>
      readSessionLogs(workspace).flatMap(({ events }) => events.filter((event) => event.type === type)),
    logs: () => readSessionLogs(workspace),
    /** Runs the built command-line tool in the project. */
    cli: (...args: string[]) =>
      spawnSync(process.execPath, [join(import.meta.dirname, '../../../cli/lib/bin.js'), ...args], {
        cwd: workspace.cwd,
        env: workspace.env,
        encoding: 'utf8',
      }),
    /** The live processes, of any parent, that were started with this workspace's home folder. */
    processes: () => processesWith(`HOME=${workspace.home}\0`),
  }
}

export function jsonLines(text = ''): Record<string, unknown>[] {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
}

function processesWith(variable: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, 'utf8').includes(variable)
        ? readFileSync(`/proc/${pid}/cmdline`, 'utf8')
        : []
    } catch {
      return []
    }
  })
}

export type Dsh = Awaited<ReturnType<typeof open>>

/** A test with `openDsh`, which lays out a workspace for the real DSH and removes it afterwards. */
export const test = it.extend<{ openDsh: (setup: Setup) => Promise<Dsh> }>({
  openDsh: ({ onTestFinished }, use) => use((setup) => open(setup, { onTestFinished } as TestContext)),
})

export const mainRequests = ({ requests }: { requests: { lane: string; text: string }[] }) =>
  requests.filter(({ lane }) => lane === 'main').map(({ text }) => text)
