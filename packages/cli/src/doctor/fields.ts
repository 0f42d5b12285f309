import type { Dialect, Hook } from '@dsh-hookbridge/hook-protocol'
import { DIALECTS } from '../dialects.ts'
import { likelyOf } from '../usage.ts'
import { type Finding, warning } from './finding.ts'

/** Keys that are ignored, where the author seems to have meant something by them. Notes such as `description` pass. */
export function fieldFindings({ declared, handler }: Hook, dialect: Dialect): Finding[] {
  const known = dialect.handlerFields[handler.type] ?? Object.keys(declared)
  return Object.keys(declared).flatMap((key) => {
    if (known.includes(key) || /^[_$/]|^(comment|description|name|id|notes?)$/.test(key)) return []
    const ignored = (fix: string) => ({ ...warning('unknown-field', `"${key}" is ignored here`, fix), path: [key] })
    if (key === 'matcher') return ignored('Move it up into the group, beside "hooks".')
    const home = DIALECTS.find(({ handlerFields }) => handlerFields[handler.type]?.includes(key))
    // A plugin for both programs has the Windows command for Codex, and loses nothing by it elsewhere.
    if (home) return /windows/i.test(key) ? [] : ignored(`Only ${home.title} reads it. Do that in the hook itself.`)
    const likely = likelyOf(key, known)
    if (!likely || likely in declared) return []
    return ignored(`Rename it to "${likely}"${likely === 'timeout' ? ', in seconds' : ''}.`)
  })
}

/** Long waits that are meant are whole minutes or hours, such as 1800; milliseconds come in round thousands. */
export function timeoutFindings({ declared: { timeout } }: Hook): Finding[] {
  if (typeof timeout !== 'number' || timeout < 1000 || timeout % 500 !== 0) return []
  const message = `timeout is in seconds, so ${timeout} is ${Math.round(timeout / 60)} minutes`
  const fix = `If you meant milliseconds, write ${Math.ceil(timeout / 1000)}.`
  return [{ ...warning('timeout-in-ms', message, fix), path: ['timeout'] }]
}
