import { existsSync } from 'node:fs'
import { basename, isAbsolute } from 'node:path'
import { type Hook, isInside, type Launch, type Place } from '@dsh-hookbridge/hook-protocol'
import { scriptsOf } from '@dsh-hookbridge/runtime'
import { bashOnlySyntax, readShell, type ShellReading } from '@dsh-hookbridge/shell-words'
import { realPath } from '@dsh-hookbridge/state-files'
import { error, type Finding, warning } from './finding.ts'
import { isInstalled, missingScript, scriptFindings } from './scripts.ts'

type Started = Pick<Launch, 'handler' | 'env'>

const BUILTINS = new Set(
  `. : [ alias bg break builtin cd command continue declare disown echo eval exec exit export false fg getopts hash jobs
  kill let local mapfile popd printf pushd pwd read readarray readonly return set shift shopt source test time times trap
  true type typeset ulimit umask unalias unset wait`.split(/\s+/),
)
/** What tutorials suppose a host to set. All of it comes on standard input. */
const FROM_PAYLOAD =
  /^((CLAUDE|CODEX)_)?(TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|NAME|ARGS|USE|PARAM)\w*|FILE_?PATHS?|HOOK_(INPUT|EVENT\w*)|(USER_)?PROMPT|ARGUMENTS|NOTIFICATION|TRANSCRIPT_PATH)$|^CLAUDE_(FILE|SESSION_ID|COMMAND)$/
/** Variables that only some hooks get, with the way out for the others. */
const SET_ELSEWHERE: Record<string, string> = {
  CLAUDE_PROJECT_DIR: 'Only Claude Code sets it. Use "$(git rev-parse --show-toplevel)".',
  CLAUDE_PLUGIN_ROOT: "Only a plugin's hooks get it. Write the path, or list the plugin in pluginDirs.",
  PLUGIN_ROOT: "Only a Codex plugin's hooks get it. In a Claude Code plugin, use CLAUDE_PLUGIN_ROOT.",
  CLAUDE_ENV_FILE: 'Only Claude Code sets it, on SessionStart, Setup, CwdChanged and FileChanged.',
}
/** The command checks what is there before it relies on it. */
const LOOKS_FIRST = /(\[|\btest) +(! +)?-[defrsx] |\b(command -v|which|type|hash) /
/** The command may never reach a part, or may find it somewhere that its text does not show. */
const IN_DOUBT = /\|\||\b(if|case|while|for)\b|\[ |\btest |--(directory|cwd|project|prefix)\b| -C |\bcd\b.*\$\(/
const CHANGES_PATH = /\bPATH=|(^|[;&|(]\s*)(\.|source|eval) /

export function commandFindings(hook: Hook, launch: Started, place: Place, usesSh: boolean): Finding[] {
  const { handler } = hook
  if (handler.type !== 'command' || handler.shell === 'powershell') return []
  if (handler.args) return startFindings(hook, launch, place, '')
  const { command } = handler
  const outputs = { pwd: place.cwd, 'git rev-parse --show-toplevel': place.checkout }
  const shell = readShell(command, { env: launch.env, outputs })
  if (!shell.valid)
    return [warning('shell-syntax', 'its command is not valid shell code', 'Look for an open quote or bracket.')]
  const wording = [...unsetVariables(command, shell, launch), ...splitPaths(shell)]
  // A path that the shell mangles is missing for that reason, which has been given.
  const isMangled = wording.some(({ code }) => code !== 'variable-never-set')
  return [
    ...wording,
    ...(usesSh ? bashisms(command) : []),
    ...(isMangled ? [] : startFindings(hook, launch, place, command)),
  ]
}

function unsetVariables(command: string, { variables }: ShellReading, { env }: Started): Finding[] {
  return variables.flatMap((name) => {
    if (env[name] !== undefined || !/^[A-Z_]+$/.test(name)) return []
    if (FROM_PAYLOAD.test(name) && !new RegExp(`\\b(read|for)\\b[^;|&]* ${name}\\b`).test(command)) {
      const fix = 'Read the JSON on standard input instead, as in: jq -r .tool_input.file_path'
      return warning('variable-never-set', `no host sets $${name}, so it is empty`, fix)
    }
    const hasFallback = new RegExp(`\\{${name}:?[-=+?]|:-\\$\\{?${name}\\b|-[nz] "?\\$\\{?${name}\\b`).test(command)
    const fix = SET_ELSEWHERE[name]
    return fix && !hasFallback ? warning('variable-unset', `$${name} is not set for this hook`, fix) : []
  })
}

function splitPaths({ commands }: ShellReading): Finding[] {
  return commands.flatMap(({ words }) =>
    words.flatMap(({ text, value = '', splits }, index) => {
      if (!splits || !isAbsolute(value) || !/\s/.test(value) || words[0]?.value === 'echo') return []
      const fix = `Put it in double quotes: "${text.replaceAll('"', '')}"`
      return (index === 0 ? error : warning)('unquoted-path', `${text} splits at the space in ${value}`, fix)
    }),
  )
}

function bashisms(command: string): Finding[] {
  const found = bashOnlySyntax(command)
  if (found.length === 0) return []
  const isDash = basename(realPath('/bin/sh')) === 'dash'
  const fails = isDash && found.some((construct) => ['[[ ]]', '<<<', '<( )', 'an array'].includes(construct))
  const message = `it uses ${found.join(', ')}, which ${isDash ? '/bin/sh lacks' : '/bin/sh lacks on Debian and Ubuntu'}`
  return [(fails ? error : warning)('bash-only', message, "Move it to a bash script, or wrap it in bash -c '…'.")]
}

function startFindings({ origin }: Hook, launch: Started, place: Place, source: string): Finding[] {
  const { programs, scripts } = scriptsOf(launch, place)
  // A plugin fills its data folder as it runs.
  const isToCome = (path: string) => !!origin.plugin && isInside(origin.plugin.dataDir, path)
  const present = scripts.filter(({ path }) => existsSync(path))
  // Past the first, a file may be an argument that a launcher finds for itself; after a `cd`, each has several places.
  const absent = scripts.filter(
    ({ path, direct }, index) =>
      (direct || index === 0) && !isToCome(path) && !present.some((other) => basename(other.path) === basename(path)),
  )
  const lacking = [...new Set(CHANGES_PATH.test(source) ? [] : programs)].filter(
    (name) =>
      name &&
      !BUILTINS.has(name) &&
      !source.includes(`${name}()`) &&
      !source.includes(`${name} ()`) &&
      !isInstalled(name, launch.env, place),
  )
  const missing = [
    ...[...new Map(absent.map(({ path }) => [basename(path), path])).values()].map((path) =>
      missingScript(path, place),
    ),
    ...lacking.map((name) =>
      error('interpreter-missing', `${name} is not on PATH`, 'Install it, or give its whole path.'),
    ),
  ]
  const findings = [
    ...(LOOKS_FIRST.test(source) ? [] : missing),
    ...present.flatMap((script) => scriptFindings(script, launch.env, place)),
  ]
  return IN_DOUBT.test(source) ? findings.map((finding) => ({ ...finding, severity: 'warning' })) : findings
}
