import type { Matcher } from './dialect.ts'

export const matchesEverything = (text: string | undefined): text is undefined | '' | '*' => !text || text === '*'

/** A list of whole names, which may also name the host's own tool. */
export function nameMatcher(listed: readonly string[]): Matcher {
  const wanted = new Set(listed)
  return ({ names, nativeName }) => names.some((name) => wanted.has(name)) || (!!nativeName && wanted.has(nativeName))
}

export function patternMatcher(pattern: { test(text: string): boolean }): Matcher {
  return ({ names }) => names.some((name) => pattern.test(name))
}
