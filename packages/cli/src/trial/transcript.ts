import { writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Dialect, Occurrence, Scene, TranscriptEntry } from '@dsh-hookbridge/hook-protocol'
import { makePrivateFolder, PRIVATE_FILE } from '@dsh-hookbridge/state-files'

/** The shortest conversation that could have led to the occurrence. */
function conversationBefore(occurrence: Occurrence, model: string): TranscriptEntry[] {
  const text = 'lastMessage' in occurrence ? occurrence.lastMessage : ''
  const calls = 'call' in occurrence ? [occurrence.call] : []
  if (!text && calls.length === 0) return []
  const time = Date.now()
  return [
    { id: 'prompt', time, role: 'user', text: 'Hello.', typed: true },
    { id: 'reply', time, role: 'assistant', text, reasoning: '', calls, model },
  ]
}

/** Many hooks open the transcript, and give up if there is none. */
export function writeTranscripts(dialect: Dialect, occurrence: Occurrence, scene: Scene): void {
  const lines = dialect.transcriptHead(scene)
  for (const entry of conversationBefore(occurrence, scene.model))
    lines.push(...dialect.transcriptLines(entry, scene, lines.at(-1)))
  for (const file of [scene.transcriptPath, scene.subagentTranscriptPath ?? []].flat()) {
    makePrivateFolder(dirname(file))
    writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''), PRIVATE_FILE)
  }
}
