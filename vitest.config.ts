import { defineConfig } from 'vitest/config'

const shared = {
  alias: [{ find: /^@dsh-hookbridge\/([\w-]+)$/, replacement: `${import.meta.dirname}/packages/$1/src/index.ts` }],
  setupFiles: ['scripts/test-setup.ts'],
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      {
        test: {
          ...shared,
          name: 'unit',
          include: ['packages/*/tests/**/*.test.ts'],
          exclude: ['packages/conformance/**'],
          testTimeout: 30_000,
        },
      },
      // These start the real DSH on the built packages.
      {
        test: {
          ...shared,
          name: 'host',
          include: ['packages/conformance/tests/**/*.test.ts'],
          exclude: ['packages/conformance/tests/install/**'],
          testTimeout: 120_000,
          hookTimeout: 300_000,
        },
      },
      // These install a snapshot of the work tree as a user would, and need the npm registry.
      {
        test: {
          ...shared,
          name: 'install',
          include: ['packages/conformance/tests/install/*.test.ts'],
          globalSetup: ['packages/conformance/tests/install/pack-snapshot.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
        },
      },
    ],
  },
})
