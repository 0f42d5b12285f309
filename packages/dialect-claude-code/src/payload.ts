import type { JsonObject, Occurrence, Permissions, Scene } from '@dsh-hookbridge/hook-protocol'
import { EVENTS } from './events.ts'
import { DEFAULT_AGENT_TYPE } from './tools.ts'

function permissionMode({ sandbox, asks, planning }: Permissions): string {
  if (planning) return 'plan'
  if (sandbox === 'danger-full-access') return 'bypassPermissions'
  return asks ? 'default' : 'dontAsk'
}

export function payload(event: string, occurrence: Occurrence, scene: Scene): JsonObject {
  const spec = EVENTS[event]
  const { subagent, effort, contextWindow } = scene
  return {
    session_id: scene.sessionId,
    transcript_path: scene.transcriptPath,
    cwd: scene.cwd,
    prompt_id: occurrence.kind === 'session-start' && occurrence.source !== 'compact' ? undefined : scene.turnId,
    ...(spec?.shares && { permission_mode: permissionMode(scene.permissions) }),
    ...(subagent && { agent_id: subagent.id, agent_type: subagent.type ?? DEFAULT_AGENT_TYPE }),
    ...(spec?.shares === 'model' && {
      model: scene.model,
      effort: effort && { level: effort },
      context_window: contextWindow && { context_window_size: contextWindow },
    }),
    hook_event_name: event,
    ...spec?.fields(occurrence, scene),
  }
}
