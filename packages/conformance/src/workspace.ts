import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import type { IncomingHttpHeaders } from 'node:http'
import { dirname, join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { serve } from './loopback.ts'
import type { Setup } from './scenario.ts'

interface HttpRequest {
  url: string
  headers: IncomingHttpHeaders
  body: string
}

/** A throwaway folder. Its methods take paths relative to `root`. */
export interface Workspace {
  root: string
  project: string
  home: string
  out: string
  cwd: string
  dshHome: string
  /** With its placeholders filled in. */
  setup: Setup
  /** All the environment that a program under test inherits. */
  env: Record<string, string>
  /** What the HTTP hook server, `{{http}}`, has received. */
  httpRequests: HttpRequest[]
  /** Fills in `{{root}}` and the other placeholders, in every string of a JSON value. */
  fill<Value extends object | string>(value: Value): Value
  path(path: string): string
  /** The file's text, or `undefined` if there is no such file. */
  read(path: string): string | undefined
  /** Adds or replaces files, as the `files` key does. */
  write(files: NonNullable<Setup['files']>): void
  close(options?: { keep?: boolean }): void
}

const asText = (content: unknown) => (typeof content === 'string' ? content : JSON.stringify(content, null, 2))

function fillIn<Value>(value: Value, places: Record<string, string>): Value {
  const escaped = (all: string, name: string) => JSON.stringify(places[name] ?? all).slice(1, -1)
  return JSON.parse(JSON.stringify(value).replace(/\{\{(\w+)\}\}/g, escaped)) as Value
}

/** Lays the files out in a throwaway folder and starts the HTTP hook server. */
export async function openWorkspace(template: Setup = {}): Promise<Workspace> {
  // Not under /tmp, which DSH's sandbox leaves writable: a hook that is wrongly confined has to fail here too.
  const root = realpathSync(mkdtempSync('/var/tmp/scenario-'))
  const path = (relative: string) =>
    resolve(
      root,
      relative.replace(/^project(?=\/|$)/, (name) => template.projectName ?? name),
    )
  const places = { root, project: path('project'), home: path('home'), out: path('out') }
  const cwd = path(template.cwd ?? 'project')
  for (const folder of [...Object.values(places), cwd, path('tmp')]) mkdirSync(folder, { recursive: true })

  const httpRequests: HttpRequest[] = []
  const server = await serve(async ({ url = '/', headers }, body) => {
    const reply = setup.http?.[httpRequests.length] ?? setup.http?.at(-1) ?? {}
    httpRequests.push({ url, headers, body })
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
    return { status: reply.status, headers: reply.headers, body: asText(reply.body ?? '') }
  })

  const fill = <Value>(value: Value) => fillIn(value, { ...places, http: server.url })
  const setup: Setup = fill(template)
  const baseEnv = {
    PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    HOME: places.home,
    LANG: 'C.UTF-8',
  }
  const workspace: Workspace = {
    ...places,
    cwd,
    dshHome: join(places.home, '.dsh'),
    setup,
    env: { ...baseEnv, TMPDIR: path('tmp'), ...setup.env },
    httpRequests,
    fill,
    path,
    read: (file) => (existsSync(path(file)) ? readFileSync(path(file), 'utf8') : undefined),
    write(files) {
      for (const [file, content] of Object.entries(fill(files))) {
        const text = asText(content)
        mkdirSync(dirname(path(file)), { recursive: true })
        writeFileSync(path(file), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
      }
    },
    close({ keep = false } = {}) {
      server.close()
      if (!keep) rmSync(root, { recursive: true, force: true, maxRetries: 5 })
    },
  }
  execFileSync('git', ['init', '-q', places.project], { env: baseEnv, stdio: 'ignore' })
  workspace.write(template.files ?? {})
  return workspace
}
