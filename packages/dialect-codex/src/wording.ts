import type { Firing } from '@dsh-hookbridge/hook-protocol'

const BYTES_PER_TOKEN = 4

/** `text` with its middle left out, if it has more than `limit` bytes. */
export function headAndTail(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text
  const bytes = Buffer.from(text)
  const half = Math.floor(limit / 2)
  const head = bytes.toString('utf8', 0, half).replace(/\uFFFD$/, '')
  const tail = bytes.toString('utf8', bytes.length - half).replace(/^\uFFFD+/, '')
  return `${head}…${Math.ceil((bytes.length - limit) / BYTES_PER_TOKEN)} tokens truncated…${tail}`
}

/** Text over the limit keeps its head and tail, and names a file that has all of it. A limit of 0 is none. */
export function bounded(text: string, tokens: number, { scene }: Firing): string {
  const short = tokens === 0 ? text : headAndTail(text, tokens * BYTES_PER_TOKEN)
  return short === text ? text : `${short}\n\nFull hook output saved to: ${scene.saveText(text)}`
}

const escapeXml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

export const hookPrompt = (reason: string, { hook }: Firing): string =>
  `<hook_prompt hook_run_id="${hook.id}">${escapeXml(reason)}</hook_prompt>`
