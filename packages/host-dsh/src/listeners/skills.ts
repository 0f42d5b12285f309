import type { Actor } from '../actor.ts'

/** Where DSH found a skill. One that does not come from a file has no frontmatter to hold hooks. */
export async function findSkill(
  { host, agent }: Actor,
  name: string,
  signal: AbortSignal,
): Promise<{ file?: string; scope: 'user' | 'project' }> {
  const skills = agent.ctx.get('skills') ?? host.get('skills')
  const skill = await skills?.get(name, { cwd: agent.session.header.cwd, signal, scope: agent })
  return { file: skill?.path, scope: skill?.source?.startsWith('user') ? 'user' : 'project' }
}
