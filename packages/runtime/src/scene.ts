import { createHash } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { digestOf, type Place, type Scene, type SessionFacts } from '@dsh-hookbridge/hook-protocol'
import { makePrivateFolder, PRIVATE_FILE } from '@dsh-hookbridge/state-files'
import type { Bridge } from './bridge.ts'
import { sessionsDirOf } from './state-dir.ts'

const LARGEST_READ = 64 * 1024 * 1024
const ENDS_IN_UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/

/** Facts for when there is no session: to see what a hook would start, or to try one. */
export const factsAt = (cwd: string): SessionFacts => ({
  sessionId: 'hookbridge-cli',
  cwd,
  turnId: 'hookbridge-cli-turn',
  model: 'unknown',
  permissions: { sandbox: 'workspace-write', asks: true, planning: false },
})

export const sessionFolderOf = (stateDir: string, sessionId: string): string => join(sessionsDirOf(stateDir), sessionId)
export const exportsFolderOf = (stateDir: string, sessionId: string): string =>
  join(sessionFolderOf(stateDir, sessionId), 'exports')

/** A UUID that depends only on `text`. */
export function uuidOf(text: string): string {
  return digestOf(text).replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5')
}

/** The text of a plain file, if it can be read and is not huge. */
export function readPlainFile(path: string): string | undefined {
  try {
    const stats = statSync(path)
    return stats.isFile() && stats.size <= LARGEST_READ ? readFileSync(path, 'utf8') : undefined
  } catch {
    return undefined
  }
}

export function gitBranchOf({ checkout }: Place): string | undefined {
  const linked = /^gitdir: (.+)/.exec(readPlainFile(join(checkout, '.git')) ?? '')?.[1]
  return /^ref: refs\/heads\/(.+)/.exec(readPlainFile(resolve(checkout, linked ?? '.git', 'HEAD')) ?? '')?.[1]
}

export interface SceneExtras {
  readonly gitBranch?: string
  readonly readFile?: Scene['readFile']
  /** A hook's rank, so that exports are loaded in config order. */
  rankOf?(hookId: string): number
}

export function sceneOf(
  { dialect, config, stateDir }: Bridge,
  place: Place,
  facts: SessionFacts,
  extras: SceneExtras = {},
): Scene {
  const { sessionId, subagent } = facts
  const folder = sessionFolderOf(stateDir, sessionId)
  // Some hooks take the session from a UUID at the end of the transcript's name.
  const name = ENDS_IN_UUID.test(sessionId) ? sessionId : `${sessionId}-${uuidOf(sessionId)}`
  return {
    ...facts,
    model: config.model || facts.model,
    projectDir: place.projectDir,
    homeDir: place.homeDir,
    gitBranch: extras.gitBranch,
    transcriptPath: join(folder, dialect.name, `${name}.jsonl`),
    subagentTranscriptPath: subagent && join(folder, dialect.name, name, 'subagents', `agent-${subagent.id}.jsonl`),
    readFile: extras.readFile ?? readPlainFile,
    saveText(text) {
      // Named by its content, so the same output reads the same to the model each time.
      const file = join(folder, 'output', `${createHash('sha256').update(text).digest('hex').slice(0, 16)}.txt`)
      try {
        makePrivateFolder(join(folder, 'output'))
        writeFileSync(file, text, PRIVATE_FILE)
        return file
      } catch {
        return `(nowhere: ${file} could not be written)`
      }
    },
    exportsFile: (hookId) =>
      join(
        exportsFolderOf(stateDir, sessionId),
        `${String(extras.rankOf?.(hookId) ?? 0).padStart(5, '0')}-${hookId}.sh`,
      ),
  }
}
