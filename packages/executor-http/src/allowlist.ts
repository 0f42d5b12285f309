import { matchesWildcard } from '@dsh-hookbridge/hook-protocol'

/**
 * `*` stands for any text, but one in the host stays in the host: `https://*.example.com/*` must not allow
 * `https://other.test/.example.com/`. Both sides are compared as the URL that would really be requested.
 */
export function allowsUrl(pattern: string, url: URL): boolean {
  const [, origin = '', path] = /^((?:[^/]*:\/\/)?[^/]*)(\/.*)?$/s.exec(pattern) ?? []
  const site = origin.toLowerCase().replace(/\/\/.*@/, '//')
  const withPort = `${url.protocol}//${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`
  if (!matchesWildcard(site, url.origin) && !matchesWildcard(site, withPort)) return false
  return matchesWildcard(escaped(path ?? (origin.endsWith('*') ? '*' : '/')), url.pathname + url.search)
}

const escaped = (path: string) => path.toWellFormed().replace(/[^!-~]+/g, encodeURI)
