import type { HookSession } from '@dsh-hookbridge/runtime'
import type { Agent, Host, Services } from '../dsh.ts'

/** The agent on whose behalf a hook uses a service. */
export interface Asker {
  readonly host: Host
  readonly agent: Agent
  readonly hooks: HookSession
}

export function need<Name extends keyof Services>({ host, agent }: Asker, name: Name): Services[Name] {
  const service = host.get(name) ?? agent.ctx.get(name)
  if (!service) throw new Error(`this DSH profile has no ${name} service`)
  return service
}
