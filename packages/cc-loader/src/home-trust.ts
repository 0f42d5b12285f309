import { asObject, lookUp, parseJson, type Place } from '@dsh-hookbridge/hook-protocol'
import { readText } from '@dsh-hookbridge/loader-kit'

/** The file also holds Claude Code's caches and history, so it can be far larger than any config. */
const LARGEST_STATE_FILE = 256 * 1024 * 1024

/** Whether the user accepted Claude Code's trust dialog for this project. */
export function isTrustedInClaudeCode(stateFile: string, { projectDir, checkout, mainCheckout }: Place): boolean {
  try {
    const projects = asObject(asObject(parseJson(readText(stateFile, LARGEST_STATE_FILE)).value).projects)
    return [projectDir, checkout, mainCheckout]
      .flatMap((folder) => [folder, folder.replaceAll('\\', '/')])
      .some((folder) => asObject(lookUp(projects, folder)).hasTrustDialogAccepted === true)
  } catch {
    return false
  }
}
