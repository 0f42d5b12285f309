import { type Matcher, nameMatcher, patternMatcher } from '@dsh-hookbridge/hook-protocol'

/** RE2 has the syntax of Rust's regex crate: inline flags and `(?P<n>…)`, but no look-around. */
export async function compileMatcher(text: string): Promise<Matcher> {
  if (/^[\w|]+$/.test(text)) return nameMatcher(text.split('|'))
  const { RE2JS } = await import('re2js')
  return patternMatcher(RE2JS.compile(text))
}
