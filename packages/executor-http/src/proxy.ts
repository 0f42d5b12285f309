import type { Env } from '@dsh-hookbridge/hook-protocol'

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/

/** Every setting is given, if only as `''`, or undici would fall back on the host's own environment. */
export function proxiesFor(url: URL, env: Env): { httpProxy: string; httpsProxy: string; noProxy: string } {
  if (LOOPBACK.test(url.hostname)) return { httpProxy: '', httpsProxy: '', noProxy: '' }
  const setting = (name: string) => env[name] || env[name.toUpperCase()] || ''
  const proxy = (name: string) => setting(name).replace(/^(?!\w+:\/\/)(?=.)/, 'http://')
  return { httpProxy: proxy('http_proxy'), httpsProxy: proxy('https_proxy'), noProxy: setting('no_proxy') }
}
