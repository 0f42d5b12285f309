import { basename, relative, sep } from 'node:path'
import { describeHandler, type Diagnostic, type Hook, isInside, type ToolCall } from '@dsh-hookbridge/hook-protocol'
import type { Review, SettingChange } from '@dsh-hookbridge/trust'
import type { RunRecord } from './history.ts'
import type { HookSet } from './hook-set.ts'
import type { Listed } from './lineup.ts'
import { clipped, isSecretName, oneLine } from './safe-text.ts'

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`

/** ``PreToolUse hook `./guard.sh` ``. A long command keeps its end, which is where the script's name is. */
export function hookName({ event, handler, origin }: Hook): string {
  const text = oneLine(describeHandler(handler))
  const short = text.length > 160 ? `${text.slice(0, 60)}…${text.slice(-90)}`.toWellFormed() : text
  return `${event} hook \`${short}\`${origin.plugin ? ` (${oneLine(origin.plugin.name)})` : ''}`
}

const LONGEST_BRIEF_COMMAND = 28
const SCRIPT_NAME = /(?<=^|[\s"'/\\])[^\s"'/\\]+\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1)(?=$|[\s"'])/

/** For where room is short: `guard.sh` if the command is little more than that script, or a short command, or its event. */
export function briefHookName({ event, handler }: Hook): string {
  const text = handler.type === 'command' ? describeHandler(handler) : ''
  const script = /[\n;&|<>]/.test(text) ? undefined : SCRIPT_NAME.exec(text)?.[0]
  if (script) return oneLine(script)
  return text && text.length <= LONGEST_BRIEF_COMMAND ? `\`${oneLine(text)}\`` : `${event} hook`
}

/** `path` from the working folder, or else from the home folder, if it lies in one. */
export function shortPath(path: string, { cwd, homeDir }: { cwd?: string; homeDir?: string }): string {
  const root = [cwd, homeDir].find((folder) => folder && folder !== path && isInside(folder, path))
  return root ? `${root === cwd ? '' : `~${sep}`}${relative(root, path)}` : path
}

/** ``bash `rm -rf build` `` */
export function callText({ nativeName, args }: ToolCall, shorten = (text: string) => clipped(text, 1000)): string {
  const main = [args.command, args.path, args.url, args.pattern, args.query].find((value) => typeof value === 'string')
  return `${oneLine(nativeName)} \`${oneLine(shorten(main ?? JSON.stringify(args)))}\``
}

export function diagnosticText({ file, line, column, message }: Diagnostic): string {
  return oneLine(`${[file, line, column].filter(Boolean).join(':')}: ${message}`)
}

export interface ListingRow extends Listed {
  readonly line?: number
}

/** Every hook of these sets with its line, by event in each dialect's own order. */
export async function listingOf(sets: readonly HookSet[]): Promise<ListingRow[]> {
  const rows: ListingRow[] = []
  for (const set of sets) {
    for (const listed of set.list())
      rows.push({ ...listed, line: await set.bridge.source.lineOf(listed.hook.origin.file, listed.hook.path) })
  }
  const events = sets.flatMap(({ bridge: { dialect } }) =>
    Object.keys({ ...dialect.events, ...dialect.uncarriedEvents }),
  )
  return rows.sort((a, b) => events.indexOf(a.hook.event) - events.indexOf(b.hook.event))
}

export function listingText(rows: readonly ListingRow[], nameOf = (file: string) => file): string {
  const lines = [...Map.groupBy(rows, ({ hook }) => hook.event)].flatMap(([event, ofEvent]) => [
    event,
    ...ofEvent.flatMap(({ hook, state, why, line }) => [
      `  ${hook.id}  ${state}  ${hook.matcher ? `[${oneLine(hook.matcher)}]  ` : ''}${clipped(oneLine(describeHandler(hook.handler)), 200)}`,
      `      ${hook.dialect}, ${oneLine(nameOf(hook.origin.file))}${line ? `:${line}` : ''}${why ? `; ${oneLine(why)}` : ''}`,
    ]),
  ])
  return lines.join('\n')
}

export function runText({ at, event, subject, status, ms, hook, command, detail }: RunRecord): string {
  const time = new Date(at).toTimeString().slice(0, 8)
  return oneLine(
    `${time}  ${event}${subject ? `:${subject}` : ''}  ${status}  ${ms} ms  ${hook}  ${command}${detail ? `: ${detail}` : ''}`,
  )
}

/** All that bears on what a hook does. Nothing is cut: the end of a long command is where mischief would hide. */
function reviewLine(mark: string, { event, matcher, handler, declared, origin }: Hook): string {
  const shown = ['type', 'command', 'url', 'prompt', 'server', 'tool', 'timeout', 'statusMessage']
  const extras = Object.entries(declared).filter(([key]) => !shown.includes(key))
  const runs = handler.type === 'command' ? handler.command : `${handler.type} ${describeHandler(handler)}`
  const rest = extras.length > 0 ? `  ${JSON.stringify(Object.fromEntries(extras))}` : ''
  const owner = origin.plugin?.name ?? (origin.skill && `skill ${basename(origin.skill)}`)
  return oneLine(`${mark} ${event}${matcher ? ` [${matcher}]` : ''}${owner ? ` (${owner})` : ''}: ${runs}${rest}`)
}

function settingLine({ key, before, after }: SettingChange): string {
  const isToken = (value: unknown) => typeof value === 'string' && isSecretName(key) && /^[\w.=+-]+$/.test(value)
  const show = (value: unknown) => (isToken(value) ? '(a secret)' : JSON.stringify(value))
  if (after === undefined) return oneLine(`- ${key} = ${show(before)}`)
  return oneLine(`+ ${key} = ${show(after)}${before === undefined ? '' : ` (was ${show(before)})`}`)
}

export function reviewTitle(
  { about, changed, skillFile }: Review,
  { bridge: { dialect }, place }: HookSet,
  homeDir?: string,
): string {
  if (about === 'user') return `Your own ${dialect.title} hooks that ${dialect.title} has not approved`
  const what =
    about === 'project'
      ? `${dialect.title} hooks of ${oneLine(shortPath(skillFile ?? place.projectDir, { homeDir }))}`
      : `${dialect.title} hook files in ${oneLine(shortPath(place.checkout, { homeDir }))}`
  return changed ? `Changed since you trusted them: ${what}` : what
}

/** The real commands; `+` and `-` mark what an answer would put in force and take out. */
export function reviewLines({ added, removed, kept, settings, files, changed }: Review): string[] {
  return [
    ...added.map((hook) => reviewLine('+', hook)),
    ...removed.map((hook) => reviewLine('-', hook)),
    ...kept.map((hook) => reviewLine(' ', hook)),
    ...settings.map(settingLine),
    ...files.map((file) => oneLine(changed ? `~ script changed: ${file}` : `+ script: ${file}`)),
  ]
}
