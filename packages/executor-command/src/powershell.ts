import type { Env } from '@dsh-hookbridge/hook-protocol'
import { isFolderVariable } from './placeholders.ts'

/** `-Command` alone would turn every failure into exit code 1, and so a block into an error. */
const KEEP_EXIT_CODE = 'if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }'
const ESCAPE_OR_VARIABLE = /`.|\$\{(\w+)\}|\$(\w+)/gs
/** Double-quoted text is matched whole, so that an apostrophe in it starts nothing. */
const STRETCH = /'[^']*'|"(?:`.|[^"`])*"|(?:`.|[^'"`])+/gs

export function powerShellArgs(command: string, env: Env): string[] {
  const code = command.replace(STRETCH, (text) => (text.startsWith("'") ? text : withEnvReferences(text, env)))
  return ['-NoProfile', '-NonInteractive', '-Command', `${code}\n\n${KEEP_EXIT_CODE}`]
}

/** PowerShell reads the value itself, so nothing in a path can become code. */
function withEnvReferences(code: string, env: Env): string {
  return code.replace(ESCAPE_OR_VARIABLE, (text, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? ''
    return isFolderVariable(name) && env[name] !== undefined ? `\${env:${name}}` : text
  })
}
