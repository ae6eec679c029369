import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

export default defineConfig({
  // Libraries are inlined, and chunks stay beside the entry, as in scripts/build-node.ts.
  main: { build: { externalizeDeps: false, rolldownOptions: { output: { chunkFileNames: '[name]-[hash].js' } } } },
  // A sandboxed preload must be one CommonJS file.
  preload: { build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react()],
    // Under `npm run dev` the page comes through the app's own protocol, so hot reload needs the real address.
    server: { host: '127.0.0.1', hmr: { protocol: 'ws', host: '127.0.0.1' } },
    build: {
      minify: true,
      // The same build runs in the user's browser, which may be older than Electron's.
      target: 'es2023',
      cssTarget: 'safari17.5',
      assetsInlineLimit: 0,
      cssCodeSplit: false,
      chunkSizeWarningLimit: 600,
    },
  },
})
