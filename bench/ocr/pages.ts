// Draws seeded pages in Chromium, in many fonts, themes and scales.
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import sharp from 'sharp'
import { launchRenderer } from './chromium.ts'
import { layouts, themes, type Kind } from './layouts.ts'
import { Choices } from './choices.ts'

export interface Page {
  /** A file name that tells how the page was made. */
  name: string
  kind: Kind
  image: Buffer
  truth: string
}

export interface PageOptions {
  seed: number
  kinds: Kind[]
  /** Font files to use in place of the installed ones; those with "mono" or "code" in their name have a fixed pitch. */
  fontFolder?: string
}

/** A font that is not installed gives way to the system's default. */
const FIXED = ['DejaVu Sans Mono', 'Liberation Mono', 'JetBrains Mono', 'Fira Code', 'Noto Sans Mono CJK SC']
const PROPORTIONAL = ['DejaVu Sans', 'Liberation Sans', 'Inter', 'Noto Sans CJK SC', 'Liberation Serif']

function pickFont(random: Choices, fixed: boolean, folder?: string): { name: string; rule: string } {
  if (!folder) return { name: random.pick(fixed ? FIXED : PROPORTIONAL), rule: '' }
  const file = random.pick(readdirSync(folder).filter((name) => /mono|code/i.test(name) === fixed))
  const name = path.parse(file).name
  return {
    name,
    rule: `@font-face{font-family:"${name}";src:url(data:;base64,${readFileSync(path.join(folder, file), 'base64')})}`,
  }
}

export async function makePages({ seed, kinds, fontFolder }: PageOptions): Promise<Page[]> {
  const random = new Choices(seed)
  const browser = await launchRenderer()
  try {
    const pages: Page[] = []
    const tab = await browser.newPage()
    const devtools = await tab.context().newCDPSession(tab)
    for (const [index, kind] of kinds.entries()) {
      const { html, truth, width } = layouts[kind](random)
      const { accents, ...colours } = random.pick(themes)
      const [fixed, proportional] = [pickFont(random, true, fontFolder), pickFont(random, false, fontFolder)]
      const scale = kind === 'ide' ? 1 : kind === 'long' ? 1.5 : random.pick([1, 1, 1, 1.25, 1.5, 2, 3])
      const size = random.int(12, kind === 'ide' ? 14 : 16)
      const variables = [...Object.entries(colours), ...accents.map((accent, at) => [`accent${at}`, accent])]
      const style = `${fixed.rule}${proportional.rule} :root{${variables.map(([name, value]) => `--${name}:${value}`).join(';')}}
        body{margin:0;padding:16px;background:var(--paper);color:var(--ink);white-space:nowrap;font:${size}px/1.5 "${proportional.name}","Noto Sans CJK SC",sans-serif}
        pre,code{margin:0;font:${size}px/${random.pick([1.2, 1.35, 1.5])} "${fixed.name}","Noto Sans CJK SC",monospace} .faint{color:var(--faint)}`
      await tab.setContent(`<!doctype html><html lang="zh-CN"><style>${style}</style>${html}`)
      const height = await tab.evaluate<number>('document.fonts.ready.then(() => document.body.offsetHeight)')
      await devtools.send('Emulation.setDeviceMetricsOverride', {
        width,
        height,
        deviceScaleFactor: scale,
        mobile: false,
      })
      const shot = Buffer.from(
        (await devtools.send('Page.captureScreenshot', { optimizeForSpeed: true })).data,
        'base64',
      )
      const quality = random.chance(0.25) && random.int(60, 85)
      const font = ['code', 'terminal', 'trace', 'ide'].includes(kind) ? fixed.name : proportional.name
      pages.push({
        name: `${index}-${kind}-${font.replaceAll(' ', '')}-${size}px-${scale}x${quality ? `-q${quality}.jpg` : '.png'}`,
        kind,
        image: quality ? await sharp(shot).jpeg({ quality }).toBuffer() : shot,
        truth: truth.join('\n'),
      })
    }
    return pages
  } finally {
    await browser.close()
  }
}
