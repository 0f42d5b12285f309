import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { userInfo } from 'node:os'
import { dirname, join } from 'node:path'

const NETWORK_VARIABLES = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(https?|no)_proxy)$/i

/** All that a package manager in a throwaway home needs: the machine's registry, and caches that outlast the run. */
export function registryAccess(): Record<string, string> {
  const caches = `/var/tmp/hookbridge-test-cache-${userInfo().uid}`
  mkdirSync(caches, { recursive: true, mode: 0o700 })
  const registry = execFileSync('npm', ['config', 'get', 'registry', '--silent'], { encoding: 'utf8' }).trim()
  const network = Object.entries(process.env).filter(([name]) => NETWORK_VARIABLES.test(name))
  return {
    ...Object.fromEntries(network),
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    TURBO_CACHE_DIR: join(caches, 'turbo'),
    TURBO_TELEMETRY_DISABLED: '1',
    npm_config_audit: 'false',
    npm_config_cache: join(caches, 'npm'),
    npm_config_registry: registry,
    npm_config_update_notifier: 'false',
    pnpm_config_cache_dir: join(caches, 'pnpm-cache'),
    pnpm_config_registry: registry,
    pnpm_config_store_dir: join(caches, 'pnpm-store'),
    pnpm_config_update_notifier: 'false',
  }
}
