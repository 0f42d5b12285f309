import { type Env, fillPlaceholders, type Handler, type Hook } from '@dsh-hookbridge/hook-protocol'

export function variables({ origin: { plugin } }: Hook): Env {
  if (!plugin) return {}
  const { root, dataDir } = plugin
  return { PLUGIN_ROOT: root, PLUGIN_DATA: dataDir, CLAUDE_PLUGIN_ROOT: root, CLAUDE_PLUGIN_DATA: dataDir }
}

/** Characters that no shell reads as code, inside quotes or out. */
const INERT = /^[\p{L}\p{N} _./:@+,=-]+$/u

/**
 * Codex pastes a plugin's folders into the command. A path that the shell could read as code stays a placeholder,
 * which the shell then fills from the environment, as text.
 */
export function expand({ handler }: Hook, env: Env): Handler {
  if (handler.type !== 'command') return handler
  const fill = (text: string) =>
    fillPlaceholders(text, (name) => (Object.hasOwn(env, name) && INERT.test(env[name] ?? '') ? env[name] : undefined))
  return {
    ...handler,
    command: fill(handler.command),
    windowsCommand: handler.windowsCommand && fill(handler.windowsCommand),
  }
}
