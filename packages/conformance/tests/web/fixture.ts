import { test as base, vi } from 'vitest'
import { CLAUDE_CODE_BRIDGE, CODEX_BRIDGE, openWorkspace, type RunningDsh, startDsh } from '../../src/index.ts'
import { App } from './app.ts'
import { launchBrowser } from './browser.ts'
import { PATIENCE } from './chat.ts'

const PER_FILE = { scope: 'file' } as const

function urlOf(dsh: RunningDsh): Promise<string> {
  return Promise.race([
    vi.waitUntil(() => /http:\/\/127\.0\.0\.1:\d+/.exec(dsh.output())?.[0], { timeout: 120_000 }),
    dsh.trace.then(({ userOutput }) => Promise.reject(new Error(`DSH did not start:\n${userOutput}`))),
  ])
}

/** The tests of a file share one DSH, with both bridges unconfigured, and one browser. */
export const test = base
  // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
  .extend('workspace', PER_FILE, async ({}, { onCleanup }) => {
    const workspace = await openWorkspace()
    onCleanup(() => workspace.close())
    return workspace
  })
  .extend('dsh', PER_FILE, async ({ workspace }, { onCleanup }) => {
    const dsh = await startDsh(workspace, {
      profile: 'web',
      args: ['--profile', 'web', '--no-open', '--port', '0'],
      plugins: [{ name: CLAUDE_CODE_BRIDGE }, { name: CODEX_BRIDGE }],
      env: { DSH_PERMISSION_MODE: 'workspace-write' },
      limitMs: 900_000,
    })
    onCleanup(async () => {
      dsh.child.kill()
      await Promise.allSettled([dsh.trace])
    })
    return dsh
  })
  .extend('app', PER_FILE, async ({ workspace, dsh }, { onCleanup }) => {
    const url = await urlOf(dsh)
    const browser = await launchBrowser(workspace.path('tmp'))
    onCleanup(() => browser.close())
    const page = await browser.newPage({ viewport: { width: 1180, height: 965 }, locale: 'en-US' })
    page.setDefaultTimeout(PATIENCE.timeout)
    await page.goto(url)
    await page.getByRole('button', { name: 'Continue' }).click()
    return new App(workspace, dsh, page)
  })
