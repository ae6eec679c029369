import { existsSync } from 'node:fs'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  // Libraries are inlined, and chunks stay beside the entry, as in scripts/build-node.ts.
  main: { build: { externalizeDeps: false, rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } } } },
  // A sandboxed preload must be one CommonJS file.
  preload: { build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: existsSync('src/renderer/index.html')
    ? {
        plugins: [react()],
        // The same build runs in the user's browser, which may be older than Electron's.
        build: { minify: true, target: ['chrome120', 'firefox128', 'safari17'], assetsInlineLimit: 0 },
      }
    : undefined,
})
