// Photographs every screen of the built window, in both languages and themes, and puts the README's in docs/images.
// Usage: npm run build && node scripts/screenshots.ts [folder for all of them]
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import sharp from 'sharp'

const WIDTH = 1380
const root = path.resolve(import.meta.dirname, '..')
const folder = path.resolve(process.argv[2] ?? path.join(root, 'dist/screenshots'))
const docs = path.join(root, 'docs/images')

/** The README's pictures, and the screen and theme of each. */
const chosen = {
  read: ['read-question', 'light'],
  'read-dark': ['read-text', 'dark'],
  setup: ['setup-provider', 'light'],
}

await execa('vitest', ['run', 'tests/e2e/window/screens.test.ts'], {
  cwd: root,
  preferLocal: true,
  stdio: 'inherit',
  env: { SCREENSHOT_FOLDER: folder },
})

mkdirSync(docs, { recursive: true })
for (const [name, [screen, theme]] of Object.entries(chosen)) {
  for (const [language, suffix] of Object.entries({ en: '', 'zh-CN': '.zh' })) {
    await sharp(path.join(folder, `${screen}.${language}.${theme}.png`))
      .resize(WIDTH)
      .webp({ quality: 90, smartSubsample: true })
      .toFile(path.join(docs, `${name}${suffix}.webp`))
  }
}
