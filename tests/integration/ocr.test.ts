import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import sharp from 'sharp'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { makePages } from '../../bench/ocr/pages.ts'
import { Choices } from '../../bench/ocr/choices.ts'
import { characterErrorRate, exactRows, wordsFound } from '../../bench/ocr/score.ts'
import { descendants, memoryMb } from '../../bench/processes.ts'
import { buildOcrAssets } from '../../scripts/build-ocr-assets.ts'
import { readDiscovery } from '../../src/client/home.ts'
import { appRoot, builtFile } from '../../src/client/runtime.ts'
import { createCore } from '../../src/service/core/index.ts'
import { createOcr } from '../../src/service/ocr/index.ts'
import { hasChromium, launchBrowser } from '../support/browser.ts'
import { createCompanion } from '../support/companion.ts'
import { hasSharedData, sharedData, textPicture } from '../support/pictures.ts'

const app = createCompanion()
const onLinux = process.platform === 'linux'
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length

async function read(image, region?) {
  const { id } = await app.client.putImage(image, 'page')
  return app.client.call('vision.ocr', { image: id, region })
}

beforeAll(() => app.start())
afterAll(() => app.close())

describe.skipIf(!hasSharedData)('the sample screens (need the shared data)', () => {
  const folder = path.join(sharedData, 'screens')
  const pages = {}

  beforeAll(async () => {
    for (const file of readdirSync(folder).filter((name) => name.endsWith('.png'))) {
      const name = path.parse(file).name
      const { text } = await read(readFileSync(path.join(folder, file)))
      pages[name] = { text, truth: readFileSync(path.join(folder, `${name}.txt`), 'utf8') }
    }
  })

  test('the mean error rate is at most 0.6%, and no page is over 1.5%', () => {
    const rates = Object.entries(pages).map(([name, { truth, text }]) => [name, characterErrorRate(truth, text)])
    expect(rates).toHaveLength(12)
    expect(rates.filter(([, rate]) => rate > 0.015)).toEqual([])
    expect(mean(rates.map(([, rate]) => rate))).toBeLessThanOrEqual(0.006)
  })

  test('95% of rows are exact, with their spaces, indentation and kind of punctuation', () => {
    expect(mean(Object.values(pages).map(({ truth, text }) => exactRows(truth, text)))).toBeGreaterThanOrEqual(0.95)
  })

  test.skipIf(!onLinux)('no process needed 450 MB, the long page included (needs /proc)', () => {
    const peaks = descendants(readDiscovery(app.home).pid).map((pid) => memoryMb(pid, 'VmHWM'))
    expect(peaks).not.toEqual([])
    expect(Math.max(...peaks)).toBeLessThan(450)
  })
})

describe.skipIf(!hasChromium)('pages drawn by a browser (need Chromium)', () => {
  let browser
  let page
  beforeAll(async () => {
    browser = await launchBrowser()
    ;({ page } = await browser.newPage())
  })
  afterAll(() => browser.close())

  async function draw(html) {
    const style = `body{margin:0;padding:16px;display:inline-block;font:15px/1.5 "Liberation Sans","Noto Sans CJK SC"}
      pre{margin:0;font:14px/1.4 "DejaVu Sans Mono","Noto Sans CJK SC"}`
    await page.setContent(`<!doctype html><html lang="zh-CN"><style>${style}</style>${html}`)
    return page.locator('body').screenshot()
  }

  test('code keeps lone braces, bars, underscores, zeros, indentation and blank lines', async () => {
    const code = [
      'function __load__(port = 8080, mode = 0o600) {',
      '    if (!port || (flags | 0x10) === 0) {',
      '        return `${root}/foo_0.log`;',
      '    }',
      '',
      "    log('ok',   [1, 0]);",
      '}',
    ].join('\n')
    const { text } = await read(await draw(`<pre style="background:#1e1e1e;color:#ccc;padding:9px">${code}</pre>`))
    expect(text).toBe(code)
  })

  test('punctuation is full-width where it is drawn so, and only there', async () => {
    const rows = ['print(a, b); // 输出结果（默认开启），然后退出。', 'run("保存", 1)  # 注意：是否覆盖？']
    expect((await read(await draw(`<pre>${rows.join('\n')}</pre>`))).text).toBe(rows.join('\n'))
  })

  test.each(['border:1px solid #888', ''])('a table keeps its rows, with cells styled "%s"', async (border) => {
    const rows = [
      ['Name', 'Port', 'State'],
      ['gateway', '8080', 'running'],
      ['worker', '0', 'stopped'],
      ['订单服务', '443', '运行中'],
      ['cache', '6379', 'paused'],
    ]
    const cells = rows.map((row) => row.map((cell) => `<td style="padding:4px 20px;${border}">${cell}</td>`).join(''))
    const { text } = await read(await draw(`<table style="border-collapse:collapse"><tr>${cells.join('<tr>')}</table>`))
    expect(text).toBe(rows.map((row) => row.join('  ')).join('\n'))
  })

  test('two editors side by side are read one after the other', async () => {
    const listing = (name) =>
      [1, 2, 3, 4, 5, 6].map((step) => `const ${name}${step} = await fetchPage(${step});`).join('\n')
    const html = `<div style="display:flex;gap:20px"><pre>${listing('before')}</pre><div style="border-left:1px solid #999"></div><pre>${listing('after')}</pre></div>`
    expect((await read(await draw(html))).text).toBe(`${listing('before')}\n\n${listing('after')}`)
  })

  test('indent guides and a highlighted line leave tightly set code whole', async () => {
    const code = [
      'def load(jobs):',
      '    for job in jobs:',
      '        if job.ready:',
      '            yield job.key',
      '        log(job)',
      '    return None',
    ]
    const guide = '<span style="display:inline-block;box-shadow:inset 1px 0 #404040">    </span>'
    const rows = code.map(
      (row, at) =>
        `<div style="${at === 3 ? 'background:#282828;outline:1px solid #444' : ''}">${row.replaceAll('    ', guide)}</div>`,
    )
    const html = `<pre style="background:#1e1e1e;color:#ccc;padding:9px;line-height:1.2">${rows.join('')}</pre>`
    expect((await read(await draw(html))).text).toBe(code.join('\n'))
  })

  test('a diff keeps its lone signs', async () => {
    const rows = ['40        retries = 0', '41   -    delay = 10', '42   +    delay = 30', '43        return delay']
    const html = rows.map(
      (row) =>
        `<pre style="padding:0 8px;background:${/ \+ /.test(row) ? '#dafbe1' : / - /.test(row) ? '#ffebe9' : 'none'}">${row}</pre>`,
    )
    expect((await read(await draw(html.join('')))).text).toBe(rows.join('\n'))
  })

  test('text in a badge, a selection or inline code is read, with nothing added', async () => {
    const html = `<p><span style="padding:1px 9px;border-radius:12px;background:#1a7f37;color:#fff">Merged</span>
      <p>Press <span style="background:#3390ff;color:#fff">Save changes</span> to go on
      <p>Then run <code style="padding:2px 5px;border-radius:4px;background:#eee">npm start</code> again`
    expect((await read(await draw(html))).text).toBe('Merged\nPress Save changes to go on\nThen run npm start again')
  })

  test("a whiteboard's dots are not read, and the text on it keeps its own", async () => {
    const rows = ['Payment fails: retry in 1.5 s.', '订单已提交，请等待确认']
    const board =
      'width:1100px;height:600px;font-size:20px;background:radial-gradient(#bbb 1px,#fff 1.5px) 0 0/16px 16px'
    const html = `<div style="${board}">${rows.map((row) => `<div style="padding:70px">${row}</div>`).join('')}</div>`
    expect((await read(await draw(html))).text).toBe(rows.join('\n'))
  })

  test('a link gains no underscores from its underline', async () => {
    const rows = ['If the job fails, apply it again (at most 75 times).', 'Why is my query slow, and by how much?']
    const html = rows.map((row) => `<p style="font-family:'DejaVu Sans'"><a href="#">${row}</a>`)
    expect((await read(await draw(html.join('')))).text).toBe(rows.join('\n'))
  })

  test('an underscore stays with its line, however near the next one is', async () => {
    const rows = ['if account_tenant is None or zone >= 90:', '    raise ValueError("bad", self._token)']
    const html = `<pre style="font-size:42px;line-height:1.2">${rows.join('\n')}</pre>`
    expect((await read(await draw(html))).text).toBe(rows.join('\n'))
  })

  test('a menu with no border is not mixed into the text beside it', async () => {
    const [window] = await makePages({ seed: 9, kinds: ['browser'] })
    expect(characterErrorRate(window.truth, (await read(window.image)).text)).toBeLessThanOrEqual(0.015)
  })

  test('a 1920x1080 editor window is read pane by pane, with 98% of its words', async () => {
    const [window] = await makePages({ seed: 7, kinds: ['ide'] })
    const { text } = await read(window.image)
    expect(wordsFound(window.truth, text)).toBeGreaterThanOrEqual(0.98)
    // The rate counts order: rows of different panes that are mixed would send it far up.
    expect(characterErrorRate(window.truth, text)).toBeLessThanOrEqual(0.015)
  })

  test('generated pages in other fonts, themes and scales meet the same mean', async () => {
    const pages = await makePages({ seed: 8, kinds: ['code', 'terminal', 'chat', 'table', 'form', 'article'] })
    const rates = []
    for (const { image, truth } of pages) rates.push(characterErrorRate(truth, (await read(image)).text))
    expect(mean(rates)).toBeLessThanOrEqual(0.006)
  })
})

describe('any picture', () => {
  const rows = ['Deploy failed on node 42', 'Retry after 30 seconds']

  test('lines and words have boxes in the whole picture, also when a region is read', async () => {
    const picture = await textPicture(rows)
    const whole = await read(picture)
    expect(whole).toMatchObject({ text: rows.join('\n'), doubtful: [] })
    const { box, words, confidence } = whole.lines[1]
    expect(confidence).toBeGreaterThan(0.9)
    const { info } = await sharp(await sharp(picture).extract({ left: 0, top: 60, width: 640, height: 60 }).toBuffer())
      .trim()
      .toBuffer({ resolveWithObject: true })
    const { trimOffsetLeft = 0, trimOffsetTop = 0 } = info
    const inked = { x: -trimOffsetLeft, y: 60 - trimOffsetTop, width: info.width, height: info.height }
    for (const side of Object.keys(inked)) expect(Math.abs(box[side] - inked[side]), side).toBeLessThanOrEqual(2)

    const { x, width } = words[2]
    const part = await read(picture, { x: x - 3, y: 60, width: width + 6, height: 500 })
    expect(part.text).toBe('30')
    expect(Math.abs(part.lines[0].box.x - x)).toBeLessThanOrEqual(3)
    expect(part.lines[0].box.y).toBeGreaterThanOrEqual(box.y)
  })

  test('a smudged word is marked as doubtful, and its line has less confidence', async () => {
    const picture = await textPicture(['The checksum is 9c41e07b today', rows[1]])
    const place = { left: 215, top: 24, width: 50, height: 28 }
    const smudge = await sharp(picture).extract(place).blur(2.5).toBuffer()
    const { lines, doubtful, text } = await read(
      await sharp(picture)
        .composite([{ input: smudge, ...place }])
        .toBuffer(),
    )
    expect(doubtful).not.toEqual([])
    for (const doubt of doubtful) expect(text.split('\n')[0]).toContain(doubt)
    expect(lines[0].confidence).toBeLessThan(lines.at(-1).confidence)
  })

  test.each([8, 90, 180])('a grainy photo, turned by %d degrees, is read', async (degrees) => {
    const turned = sharp(await textPicture(rows)).rotate(degrees, { background: '#fff' })
    const { data, info } = await turned.removeAlpha().raw().toBuffer({ resolveWithObject: true })
    const random = new Choices(degrees)
    const lit = data.map((shade, at) => shade * (0.55 + (0.3 * at) / data.length) + random.between(0, 24))
    const { text } = await read(await sharp(lit, { raw: info }).jpeg().toBuffer())
    expect(text).toBe(rows.join('\n'))
  })

  test.each([90, 180, 270])('a screenshot turned by %d degrees has its boxes where the text lies', async (degrees) => {
    const turned = await sharp(await textPicture(rows))
      .rotate(degrees)
      .toBuffer()
    const { text, lines } = await read(turned)
    expect(text).toBe(rows.join('\n'))
    const { x, y, width, height } = lines[1].box
    const part = await read(turned, { x: x - 5, y: y - 5, width: width + 10, height: height + 10 })
    expect(part.text).toBe(rows[1])
  })

  test.each(['#000', '#fff'])('%s text on a transparent background is read', async (fill) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="60"><text x="10" y="40" font-size="24" font-family="DejaVu Sans, Arial" fill="${fill}">Disk is full</text></svg>`
    expect((await read(await sharp(Buffer.from(svg)).png().toBuffer())).text).toBe('Disk is full')
  })

  test('giant letters are read', async () => {
    const { text } = await read(
      await sharp(await textPicture(['Sale ends'], { width: 180 }))
        .resize(2160)
        .toBuffer(),
    )
    expect(text).toBe('Sale ends')
  })

  test.each([
    [1, 1],
    [3000, 1],
    [400, 300],
  ])('a blank %dx%d picture has no text', async (width, height) => {
    const blank = sharp({ create: { width, height, channels: 3, background: '#48c' } })
    expect(await read(await blank.png().toBuffer())).toEqual({ text: '', lines: [], doubtful: [] })
  })
})

describe('the reader’s process', () => {
  test('WASM takes over where the native runtime is missing, and reads the same', async () => {
    const intelMac = createCompanion()
    const copy = path.join(intelMac.root, 'app')
    for (const part of ['cli', 'service']) cpSync(builtFile(part), path.join(copy, 'out', part), { recursive: true })
    cpSync(path.join(appRoot, 'package.json'), path.join(copy, 'package.json'))
    symlinkSync(path.join(appRoot, 'node_modules'), path.join(copy, 'node_modules'), 'junction')
    await buildOcrAssets([{ platform: 'darwin', arch: 'x64' }], path.join(copy, 'out', 'ocr'))
    expect(readdirSync(path.join(copy, 'out', 'ocr'))).not.toContain('bin')
    const picture = await textPicture(['Build 208 failed'])
    writeFileSync(path.join(intelMac.work, 'page.png'), picture)
    try {
      const options = { cwd: intelMac.work, env: intelMac.env, extendEnv: false }
      const { stdout } = await execa(
        process.execPath,
        [path.join(copy, 'out/cli/index.js'), 'ocr', 'page.png'],
        options,
      )
      expect(stdout).toBe('Build 208 failed')
    } finally {
      await intelMac.close()
    }
  })

  test.skipIf(!onLinux)('it leaves when idle, and comes back for the next picture (needs /proc)', async () => {
    const core = createCore(path.join(app.root, 'idle'))
    const ocr = createOcr(core, 200)
    const file = { name: 'page.png', data: await textPicture(['Back again']) }
    const readers = () =>
      descendants(process.pid).filter((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('ocr-worker'))
    try {
      await ocr.read(file, {})
      expect(readers()).toHaveLength(1)
      await expect.poll(readers).toEqual([])
      expect((await ocr.read(file, {})).text).toBe('Back again')
    } finally {
      await core.close()
    }
  })
})
