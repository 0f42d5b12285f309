import type { Stats } from 'node:fs'
import { statOf } from '@dsh-hookbridge/state-files'

/** How the files behind a decision stood when it was made. Add a path before reading it. */
export class Stamps {
  readonly #checks: (() => boolean)[] = []

  add(path: string): void {
    this.#track(path, ({ dev, ino, size, mtimeMs, ctimeMs }) => `${dev} ${ino} ${size} ${mtimeMs} ${ctimeMs}`)
  }

  /** For a folder whose contents may change, as long as it is not replaced. */
  addIdentity(path: string): void {
    this.#track(path, ({ dev, ino }) => `${dev} ${ino}`)
  }

  include(other: Stamps): void {
    this.#checks.push(...other.#checks)
  }

  unchanged(): boolean {
    return this.#checks.every((check) => check())
  }

  #track(path: string, describe: (stats: Stats) => string): void {
    const look = () => {
      const stats = statOf(path)
      return stats && describe(stats)
    }
    const before = look()
    this.#checks.push(() => look() === before)
  }
}
