import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { type Browser, chromium } from 'playwright-core'

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find((path) => existsSync(path))

/** Linux CI must not pass by skipping. */
export const skipsBrowser = !executablePath && !(process.env.CI === 'true' && process.platform === 'linux')

/** A Chromium that reaches nothing but loopback. */
export function launchBrowser(home: string): Promise<Browser> {
  if (!executablePath) throw new Error('The tests of the web app need chromium on PATH.')
  return chromium.launch({
    executablePath,
    env: { PATH: process.env.PATH, HOME: home },
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  })
}
