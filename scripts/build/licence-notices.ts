import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Rolldown } from 'tsdown'

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/

function noticeFor(folder: string): string {
  const read = (file: string) => readFileSync(join(folder, file), 'utf8').trim()
  const { name, version, license } = JSON.parse(read('package.json')) as Record<string, string>
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file))
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file to pass on`)
  return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n')
}

/** Writes the licence of every package whose code is in the bundle. */
export const licenceNotices: Rolldown.Plugin = {
  name: 'licence-notices',
  generateBundle(_options, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []))
    const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []))
    if (folders.size === 0) return
    const notices = [...folders].map(noticeFor).toSorted()
    const source = ['The files in this folder include code from the packages below.', ...notices]
    this.emitFile({
      type: 'asset',
      fileName: 'THIRD-PARTY-NOTICES.txt',
      source: `${source.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
    })
  },
}
