/**
 * `*` stands for any text, but one in the host stays in the host: `https://*.example.com/*` must not allow
 * `https://other.test/.example.com/`. Both sides are compared as the URL that would really be requested.
 */
export function allowsUrl(pattern: string, url: URL): boolean {
  const [, origin = '', path] = /^((?:[^/]*:\/\/)?[^/]*)(\/.*)?$/s.exec(pattern) ?? []
  const site = origin.toLowerCase().replace(/\/\/.*@/, '//')
  const withPort = `${url.protocol}//${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`
  if (!fits(site, url.origin) && !fits(site, withPort)) return false
  return fits(escaped(path ?? (origin.endsWith('*') ? '*' : '/')), url.pathname + url.search)
}

const escaped = (path: string) => path.toWellFormed().replace(/[^!-~]+/g, encodeURI)

/** Takes each piece at its first place, so it never backtracks. */
function fits(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*')
  const last = pieces.pop()
  if (last === undefined) return text === first
  if (!text.startsWith(first)) return false
  let position = first.length
  for (const piece of pieces) {
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  return text.slice(position).endsWith(last)
}
