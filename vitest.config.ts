import path from 'node:path'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['tests/{unit,integration,e2e}/**/*.test.ts'],
    // Most suites wait on real processes, so limits are generous and three run at once even on two cores.
    maxWorkers: 3,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    env: {
      // Without it, importing Electron under plain Node starts a download.
      ELECTRON_OVERRIDE_DIST_PATH: 'unused',
      // The suites start dsh and the service hundreds of times.
      NODE_COMPILE_CACHE: path.join(import.meta.dirname, 'node_modules', '.cache', 'node'),
    },
  },
})
