import type { Readable } from 'node:stream'
import { asObject, LIMITS, parseJson } from '@dsh-hookbridge/hook-protocol'

const LONGEST_ANNOUNCEMENT = 4096

/** Keeps a stream's bytes up to the limit, and decodes them once, so that no character is split. */
export class Output {
  readonly #chunks: Buffer[] = []
  #bytes = 0

  constructor(stream: Readable, onOverflow: () => void) {
    stream.on('data', (chunk: Buffer) => {
      this.#bytes += chunk.length
      if (this.#bytes > LIMITS.outputBytes) onOverflow()
      else this.#chunks.push(chunk)
    })
  }

  text(): string {
    return Buffer.concat(this.#chunks).toString()
  }
}

/** Calls `onAnnounce` if the first line is `{"async": true}`, which need not wait for its line break. */
export function watchForAsync(stream: Readable, onAnnounce: (length: number, timeoutMs?: number) => void): void {
  let head = Buffer.alloc(0)
  stream.on('data', function look(chunk: Buffer) {
    head = Buffer.concat([head, chunk], Math.min(head.length + chunk.length, LONGEST_ANNOUNCEMENT))
    const [line = '', ...later] = head.toString().split('\n', 2)
    const { async, asyncTimeout } = asObject(line.includes('"async"') && parseJson(line).value)
    if (async === true || later.length > 0 || head.length === LONGEST_ANNOUNCEMENT) stream.off('data', look)
    if (async !== true) return
    onAnnounce(line.length, typeof asyncTimeout === 'number' && asyncTimeout > 0 ? asyncTimeout : undefined)
  })
}
