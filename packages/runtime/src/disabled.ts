import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { digestOf, type Hook, type Place } from '@dsh-hookbridge/hook-protocol'
import { type FileStamps, writeRecord } from '@dsh-hookbridge/state-files'

const FORMAT = 1

const folderOf = (stateDir: string) => join(stateDir, 'disabled')

/** A project's hook is disabled for its checkout; any other, everywhere. */
function nameOf({ id, origin }: Hook, { mainCheckout }: Place): string {
  return origin.scope === 'project' ? `${id}-${digestOf(mainCheckout).slice(0, 16)}.json` : `${id}.json`
}

/** A test for the hooks that the user has disabled. The name of a hook's file says all, so none is opened. */
export function readDisabled(stateDir: string, place: Place, stamps: FileStamps): (hook: Hook) => boolean {
  try {
    const names = new Set(stamps.note(folderOf(stateDir)) ? readdirSync(folderOf(stateDir)) : [])
    return (hook) => names.size > 0 && hook.origin.scope !== 'managed' && names.has(nameOf(hook, place))
  } catch {
    return () => false
  }
}

export async function setDisabled(stateDir: string, hook: Hook, place: Place, disabled: boolean): Promise<void> {
  const file = join(folderOf(stateDir), nameOf(hook, place))
  if (!disabled) return rmSync(file, { force: true })
  if (hook.origin.scope === 'managed')
    throw new Error(`${hook.id} is a managed hook (${hook.origin.file}) and cannot be disabled.`)
  await writeRecord(file, FORMAT, {
    event: hook.event,
    file: hook.origin.file,
    type: hook.handler.type,
    at: Date.now(),
  })
}
