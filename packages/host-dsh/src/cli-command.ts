import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { dshHomeOf } from '@dsh-hookbridge/runtime'
import { quoteWord } from '@dsh-hookbridge/shell-words'

const NAME = 'hookbridge'

/** What the user types to run the command-line tool. DSH does not put a plugin's commands on PATH. */
export function cliCommand(): string {
  const { PATH = '' } = process.env
  if (PATH.split(delimiter).some((folder) => existsSync(join(folder, NAME)))) return NAME
  const profiles = join(dshHomeOf(process.env), 'profiles')
  const found = (existsSync(profiles) ? readdirSync(profiles) : [])
    .map((name) => join(profiles, name, 'node_modules', '.bin', NAME))
    .find(existsSync)
  if (!found) return NAME
  return /^[\w./:\\-]+$/.test(found) ? found : quoteWord(found)
}
