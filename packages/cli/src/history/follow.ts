import { setTimeout as sleep } from 'node:timers/promises'
import { currentHistoryFile, readHistory, type RunRecord } from '@dsh-hookbridge/runtime'
import { stampOf } from '@dsh-hookbridge/state-files'

const POLL_MS = 250

/** The runs written after `last`, oldest first, a batch at a time. Going by records, not bytes, survives a change of file. */
export async function* follow(stateDir: string, last: RunRecord | undefined, signal: AbortSignal) {
  let seen = JSON.stringify(last)
  let stamp = ''
  while (!signal.aborted) {
    const before = stamp
    stamp = stampOf(currentHistoryFile(stateDir))
    const fresh: RunRecord[] = []
    for await (const record of stamp === before ? [] : readHistory(stateDir)) {
      if (JSON.stringify(record) === seen) break
      fresh.push(record)
    }
    if (fresh.length > 0) {
      seen = JSON.stringify(fresh[0])
      yield fresh.reverse()
    }
    await sleep(POLL_MS, undefined, { signal }).catch(() => {})
  }
}
