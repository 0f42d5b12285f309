import { execFileSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { registryAccess } from './registry-access.ts'
import { run } from './run.ts'

export interface Snapshot {
  /** A git repository with the work tree as its one commit, and nothing built. */
  repository: string
  /** A clone of it, in which `scripts/pack` has run. */
  checkout: string
  env: Record<string, string>
}

declare module 'vitest' {
  export interface ProvidedContext {
    snapshot: Snapshot
  }
}

const ROOT = join(import.meta.dirname, '../../../..')
const IDENTITY = {
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
}

function copyWorkTree(target: string): void {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard']
  for (const file of execFileSync('git', listing, { cwd: ROOT, encoding: 'utf8' }).split('\0'))
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(target, file))
}

/** The clone borrows the Node and pnpm that the scripts have already installed. */
export async function cloneSnapshot({ repository, env }: Snapshot, target: string): Promise<void> {
  await run(['git', 'clone', '.', target], repository, env)
  if (existsSync(join(ROOT, '.tools'))) symlinkSync(join(ROOT, '.tools'), join(target, '.tools'))
}

async function pack(snapshot: Snapshot): Promise<void> {
  const { repository, checkout, env } = snapshot
  copyWorkTree(repository)
  await run(['git', 'init', '--initial-branch', 'main'], repository, env)
  await run(['git', 'add', '.'], repository, env)
  await run(['git', 'commit', '--message', 'Snapshot'], repository, env)
  await cloneSnapshot(snapshot, checkout)
  await run([join(checkout, 'scripts/pack')], checkout, env)
}

export default async function packSnapshot(project: TestProject): Promise<() => void> {
  const folder = mkdtempSync('/var/tmp/hookbridge-install-')
  const remove = () => rmSync(folder, { recursive: true, force: true })
  const env = { ...registryAccess(), ...IDENTITY, HOME: join(folder, 'home') }
  const snapshot = { repository: join(folder, 'repository'), checkout: join(folder, 'checkout'), env }
  mkdirSync(env.HOME)
  await pack(snapshot).catch((error: unknown) => {
    remove()
    throw error
  })
  project.provide('snapshot', snapshot)
  return remove
}
