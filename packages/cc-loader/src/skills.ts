import { dirname, join } from 'node:path'
import { isInside, type Layer, type Place, type Scope } from '@dsh-hookbridge/hook-protocol'
import { type ConfigReader, realPath } from '@dsh-hookbridge/loader-kit'

/** Where Claude Code and DSH look for a project's skills. */
const PROJECT_SKILL_FOLDERS = ['.claude/skills', '.dsh/skills', '.agents/skills']

/**
 * The hooks in skills' frontmatter. The usual folders are read before any skill is invoked, so that trust covers their
 * hooks along with the rest of the project; a skill from anywhere else is read once it is `invoked`.
 */
export async function readSkills(
  reader: ConfigReader,
  place: Place,
  userDir: string | undefined,
  invoked: readonly string[],
) {
  const skillsIn = (folder: string) => reader.list(folder).map((skill) => join(skill, 'SKILL.md'))
  const inProject = (file: string) =>
    [place.checkout, place.cwd].some(
      (root) => !isInside(root, place.homeDir) && (isInside(root, file) || isInside(root, realPath(file))),
    )
  const candidates: { file: string; scope: Scope; standalone?: boolean }[] = [
    ...(userDir ? skillsIn(join(userDir, 'skills')) : []).map((file) => ({ file, scope: 'user' as const })),
    ...PROJECT_SKILL_FOLDERS.flatMap((folder) => skillsIn(join(place.projectDir, folder))).map((file) => ({
      file,
      scope: 'project' as const,
    })),
    ...invoked.flatMap((file) => (inProject(file) ? { file, scope: 'project' as const, standalone: true } : [])),
    ...invoked.flatMap((file) => (userDir ? { file, scope: 'user' as const } : [])),
  ]
  const layers: Layer[] = []
  const seen = new Set<string>()
  for (const { file, scope, standalone } of candidates) {
    if (seen.has(realPath(file))) continue
    seen.add(realPath(file))
    const hooks = (await reader.read(file))?.hooks
    if (hooks)
      layers.push({
        ...reader.layer({ scope, file, label: 'skills', skill: dirname(file) }, hooks, ['hooks']),
        standalone,
      })
  }
  return layers
}
