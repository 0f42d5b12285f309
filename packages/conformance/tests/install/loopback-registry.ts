import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { runServer } from 'verdaccio'

export interface LoopbackRegistry {
  /** Points npm and pnpm at it, for every package. */
  env: Record<string, string>
  close(): void
}

/** A registry that takes our packages, and reads all others from `upstream`. */
export async function startRegistry(upstream: string): Promise<LoopbackRegistry> {
  const folder = mkdtempSync(join(tmpdir(), 'hookbridge-registry-'))
  const ours = { access: '$all', publish: '$all' }
  const config = {
    storage: join(folder, 'storage'),
    web: { enable: false },
    log: { type: 'stdout', level: 'fatal' },
    uplinks: { upstream: { url: upstream } },
    packages: { '@dsh-hookbridge/*': ours, 'dsh-hookbridge': ours, '**': { access: '$all', proxy: 'upstream' } },
  }
  writeFileSync(join(folder, 'config.yaml'), JSON.stringify(config))
  const server: Server = await runServer(join(folder, 'config.yaml'))
  await once(server.listen(0, '127.0.0.1'), 'listening')

  const address = `//127.0.0.1:${(server.address() as AddressInfo).port}/`
  const npmrc = join(folder, 'npmrc')
  writeFileSync(npmrc, `${address}:_authToken=dummy\n`)
  return {
    env: {
      npm_config_registry: `http:${address}`,
      npm_config_userconfig: npmrc,
      pnpm_config_registry: `http:${address}`,
      // A later run may get the same port, and must not find this run's packages in a cache.
      pnpm_config_cache_dir: join(folder, 'cache'),
    },
    close() {
      server.closeAllConnections()
      server.close()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}
