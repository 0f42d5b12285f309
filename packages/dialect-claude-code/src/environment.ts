import { type Env, fillPlaceholders, type Handler, type Hook, lookUp, type Scene } from '@dsh-hookbridge/hook-protocol'
import { EVENTS } from './events.ts'

const PATH_PLACEHOLDERS = new Set([
  'CLAUDE_PROJECT_DIR',
  'CLAUDE_PLUGIN_ROOT',
  'CLAUDE_PLUGIN_DATA',
  'CLAUDE_SKILL_DIR',
])

export function inherit(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('OTEL_')))
}

const optionVariable = (key: string) => `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`

/** A variable given as undefined is removed, so that a hook never gets one left over from an outer session. */
export function variables({ id, event, origin: { plugin, skill } }: Hook, scene: Scene): Env {
  const spec = lookUp(EVENTS, event)
  const options = Object.entries(plugin?.options ?? {}).map(([key, value]) => [optionVariable(key), String(value)])
  return {
    CLAUDECODE: '1',
    CLAUDE_CODE_ENTRYPOINT: scene.unattended ? 'sdk-cli' : 'cli',
    CLAUDE_CODE_SESSION_ID: scene.sessionId,
    CLAUDE_PID: String(process.pid),
    CLAUDE_PROJECT_DIR: scene.projectDir,
    CLAUDE_EFFORT: spec?.shares === 'model' ? scene.effort : undefined,
    CLAUDE_ENV_FILE: spec?.exports ? scene.exportsFile(id) : undefined,
    CLAUDE_PLUGIN_ROOT: plugin?.root ?? skill,
    CLAUDE_PLUGIN_DATA: plugin?.dataDir,
    CLAUDE_SKILL_DIR: skill,
    ...Object.fromEntries(options),
  }
}

/** Shell code gets its values from the environment, so they stay text. Only the exec form is filled in here. */
export function expand({ handler }: Hook, env: Env): Handler {
  if (handler.type !== 'command' || !handler.args) return handler
  const fill = (text: string) =>
    fillPlaceholders(text, (name) => {
      const option = /^user_config\.(.+)$/.exec(name)?.[1]
      return option ? env[optionVariable(option)] : PATH_PLACEHOLDERS.has(name) ? env[name] : undefined
    })
  return { ...handler, command: fill(handler.command), args: handler.args.map(fill) }
}
