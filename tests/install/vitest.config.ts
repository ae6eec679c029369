import { defineConfig } from 'vitest/config'

// Apart from `npm test`, because these suites install from the registry and take minutes.
export default defineConfig({
  test: {
    include: ['tests/install/*.test.ts'],
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 900_000,
    expect: { poll: { timeout: 30_000 } },
  },
})
