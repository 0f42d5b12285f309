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
          testTimeout: 120_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
})
