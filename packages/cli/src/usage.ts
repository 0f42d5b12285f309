import { distance } from 'fastest-levenshtein'

export const EXIT = { ok: 0, failed: 1, usage: 2 } as const

/** The command line, or a case written in its terms, makes no sense. */
export class UsageError extends Error {}

const folded = (name: string) => name.toLowerCase().replace(/[\s_-]/g, '')
const lettersOf = (name: string) => name.split('').sort().join('')

/** The name that `written` is most likely a slip for, if any is close. Two letters swapped count as one edit. */
export function likelyOf(written: string, names: readonly string[]): string | undefined {
  const slip = folded(written)
  const editsTo = (name: string) => distance(slip, folded(name)) - (lettersOf(slip) === lettersOf(folded(name)) ? 1 : 0)
  const allowed = ({ length }: string) => (length > 10 ? 3 : length > 4 ? 2 : 1)
  return names.filter((name) => editsTo(name) <= allowed(folded(name))).sort((a, b) => editsTo(a) - editsTo(b))[0]
}

/** `Did you mean …?`, or else all the choices. */
function hintFor(written: string, names: readonly string[]): string {
  const likely = likelyOf(written, names)
  return likely ? `Did you mean ${likely}?` : `The choices are ${names.join(', ')}.`
}

export function oneOf<Name extends string>(what: string, written: string, names: readonly Name[]): Name {
  const name = names.find((candidate) => candidate === written)
  if (name === undefined) throw new UsageError(`Unknown ${what} ${JSON.stringify(written)}. ${hintFor(written, names)}`)
  return name
}

export function wholeNumber(what: string, written: string): number {
  if (/^\d{1,15}$/.test(written)) return Number(written)
  throw new UsageError(`${what} must be a whole number, got ${JSON.stringify(written)}.`)
}
