import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { configureGlobal } from 'fast-check'
import { afterAll } from 'vitest'

configureGlobal({ seed: 20_270_102, numRuns: 200 })

// A test that forgets to pass a home folder still cannot reach the real one.
const home = mkdtempSync(join(tmpdir(), 'hookbridge-home-'))
Object.assign(process.env, { HOME: home, USERPROFILE: home })
for (const name of ['DSH_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']) delete process.env[name]
afterAll(() => rmSync(home, { recursive: true, force: true }))
