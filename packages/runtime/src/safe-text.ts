import type { Env } from '@dsh-hookbridge/hook-protocol'

/** Control characters, and the invisible ones that reorder or hide text. */
const ACTIVE = /[^\P{Cc}\n\t]|[\u061C\u200B\u200E\u200F\u2028-\u202E\u2060-\u2069\uFEFF]/gu

/** `text` with everything that a terminal would act on spelled out. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(ACTIVE, (character) => {
    const code = character.charCodeAt(0)
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`
  })
}

/** As `inert`, with line breaks spelled out too, so that the text cannot pose as further lines of ours. */
export const oneLine = (text: string): string =>
  inert(text.replaceAll('\r', '\\r')).replaceAll('\n', '\\n').replaceAll('\t', ' ')

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, Math.max(0, length - 1)).toWellFormed()}…`.slice(0, length) : text
}

export const isSecretName = (name: string): boolean =>
  /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|WEBHOOK|AUTH(?!OR|_SOCK)|(^|_)(PAT|PASS|DSN)$/i.test(name)

const SHORTEST_SECRET = 6

/** `text` with each secret of the environment replaced by its variable's name. */
export function withoutSecrets(text: string, env: Env): string {
  if (text.length < SHORTEST_SECRET) return text
  const secrets = Object.entries(env).flatMap(([name, value = '']) => {
    const secret = isSecretName(name) ? value : /^\w[\w+.-]*:\/\/[^/:@]*:([^/@]+)@/.exec(value)?.[1]
    return secret && secret.length >= SHORTEST_SECRET ? [{ name, secret }] : []
  })
  return secrets
    .sort((a, b) => b.secret.length - a.secret.length)
    .reduce(
      (rest, { name, secret }) =>
        rest.split(secret).join(`[${name}]`).split(JSON.stringify(secret).slice(1, -1)).join(`[${name}]`),
      text,
    )
}
