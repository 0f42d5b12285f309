import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { runClaude } from './hosts/claude/run.ts'
import { runCodex } from './hosts/codex/run.ts'

/** The programs that vouch for the scenarios, at the versions that they were checked on. */
export const ORIGINALS = {
  claude: { name: '@anthropic-ai/claude-code', version: '2.1.358', folder: 'claude-code', run: runClaude },
  codex: { name: '@openai/codex', version: '0.177.4', folder: 'codex', run: runCodex },
}

export const ORIGINALS_DIR = join(import.meta.dirname, '../../../.tools/originals')

/** Installs the pinned version unless it is there already, and returns the folder. */
export function installOriginal({ name, version }: { name: string; version: string }): string {
  const manifest = join(ORIGINALS_DIR, 'node_modules', name, 'package.json')
  const installed = existsSync(manifest) && (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version
  if (installed !== version) {
    console.error(`Installing ${name}@${version} into .tools/originals`)
    execFileSync('npm', ['install', '--save-exact', '--prefix', ORIGINALS_DIR, `${name}@${version}`], {
      stdio: ['ignore', 2, 2],
    })
  }
  return ORIGINALS_DIR
}
