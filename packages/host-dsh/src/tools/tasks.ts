import { asList, asObject, asText, digestOf, type Occurrence, type ToolCall } from '@dsh-hookbridge/hook-protocol'

/** What a new to-do list does to the old one. Items have no ids, so an item is known by its text. */
export function taskChanges(
  { kind, args }: ToolCall,
  before: unknown,
): Occurrence<'task-created' | 'task-completed'>[] {
  if (kind !== 'todo') return []
  const statuses = new Map(
    asList(before)
      .map(asObject)
      .map(({ content, status }) => [content, status]),
  )
  return asList(args.todos)
    .map(asObject)
    .flatMap(({ content, status }) => {
      const task = { id: digestOf(asText(content)).slice(0, 8), subject: asText(content) }
      return [
        ...(statuses.has(content) ? [] : [{ kind: 'task-created' as const, ...task }]),
        ...(status === 'completed' && statuses.get(content) !== status
          ? [{ kind: 'task-completed' as const, ...task }]
          : []),
      ]
    })
}
