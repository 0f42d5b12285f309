import { type Hook, type Matcher, matchesEverything, nameMatcher, patternMatcher } from '@dsh-hookbridge/hook-protocol'
import { EVENTS } from './events.ts'

export async function compileMatcher(text: string, event: string): Promise<Matcher> {
  const isList = (EVENTS[event]?.narrowMatcher ? /^[\w|]+$/ : /^[\w|, -]+$/).test(text)
  return isList ? nameMatcher(text.split(/[|,]/).map((name) => name.trim())) : patternMatcher(new RegExp(text))
}

/** The matcher of FileChanged doubles as the list of files to watch. */
export function watchedFiles({ event, matcher }: Hook): string[] {
  if (EVENTS[event]?.on !== 'file-change' || matchesEverything(matcher)) return []
  return matcher
    .split('|')
    .map((name) => name.trim())
    .filter(Boolean)
}
