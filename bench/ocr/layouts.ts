// Pages as HTML, each with the text that a reader should find on it.
import { Phrases } from './phrases.ts'
import type { Choices } from './choices.ts'

export interface Theme {
  paper: string
  panel: string
  ink: string
  faint: string
  border: string
  accents: string[]
}

export interface Layout {
  html: string
  truth: string[]
  width: number
}

export const themes: Theme[] = [
  {
    paper: '#fff',
    panel: '#f3f3f3',
    ink: '#1f2328',
    faint: '#80868f',
    border: '#d0d7de',
    accents: ['#cf222e', '#0550ae', '#8250df', '#116329'],
  },
  {
    paper: '#1e1e1e',
    panel: '#252526',
    ink: '#d4d4d4',
    faint: '#858585',
    border: '#3c3c3c',
    accents: ['#569cd6', '#ce9178', '#6a9955', '#c586c0'],
  },
  {
    paper: '#fdf6e3',
    panel: '#eee8d5',
    ink: '#586e75',
    faint: '#93a1a1',
    border: '#d9d2c2',
    accents: ['#268bd2', '#859900', '#d33682', '#b58900'],
  },
  {
    paper: '#282a36',
    panel: '#21222c',
    ink: '#f8f8f2',
    faint: '#6272a4',
    border: '#44475a',
    accents: ['#ff79c6', '#50fa7b', '#bd93f9', '#f1fa8c'],
  },
  {
    paper: '#000',
    panel: '#181818',
    ink: '#ccc',
    faint: '#767676',
    border: '#444',
    accents: ['#e74856', '#16c60c', '#3b78ff', '#61d6d6'],
  },
]

const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
const FILE_ICON =
  '<svg width="1.1em" height="1.1em" viewBox="0 0 16 16" fill="none" stroke="var(--accent0)" style="vertical-align:-.2em;margin-right:.4em"><path d="M3 1.5h6l4 4v9H3zM9 1.5v4h4"/></svg>'

function coloured(line: string): string {
  const tokens = line.match(/\w+|\W+/g) ?? []
  return tokens
    .map((token) => `<span style="color:var(--accent${token.length % 7}, inherit)">${escape(token)}</span>`)
    .join('')
}

function listing(lines: string[], numbered: boolean): Omit<Layout, 'width'> {
  const numberOf = (index: number): string => (numbered ? `${String(index + 1).padStart(2)}  ` : '')
  const rows = lines.map((line, index) => `<span class="faint">${numberOf(index)}</span>${coloured(line)}`)
  return {
    html: `<pre>${rows.join('\n')}</pre>`,
    truth: lines.map((line, index) => (numberOf(index) + line).trimEnd()),
  }
}

function chat(random: Choices, count: number): Layout {
  const { sentence, chinese } = new Phrases(random)
  const truth = random.times(count, count, () => random.pick([sentence, chinese, chinese])())
  const bubbles = truth.map((text) => {
    const own = random.chance(0.4)
    const colours = own
      ? random.pick(['background:#95ec69;color:#111', 'background:#0a7cff;color:#fff'])
      : 'background:var(--panel)'
    return `<div style="display:flex;gap:10px;margin:14px 0;flex-direction:${own ? 'row-reverse' : 'row'}"><div style="width:36px;height:36px;border-radius:8px;background:var(--accent${Number(own)})"></div><div style="padding:8px 12px;border-radius:12px;${colours}">${escape(text)}</div></div>`
  })
  return { html: bubbles.join(''), truth, width: 760 }
}

function table(random: Choices): Layout {
  const { snake, version, number, hash, title, chineseLabel, noun } = new Phrases(random)
  const columns = [
    snake,
    ...random.times(3, 5, () => random.pick([version, number, number, hash, title, chineseLabel])),
  ]
  const rows = [columns.map(noun), ...random.times(6, 10, () => columns.map((make) => make()))]
  const border = random.pick([
    'border:1px solid var(--border)',
    'border-bottom:1px solid var(--border)',
    'border:1px solid var(--ink)',
    '',
  ])
  const cell = `style="padding:${random.int(2, 8)}px 12px;${border}"`
  const body = rows.map(
    (row, index) =>
      `<tr style="${index % 2 ? '' : 'background:var(--panel);'}${index ? '' : 'font-weight:700'}">${row.map((text) => `<td ${cell}>${text}</td>`).join('')}</tr>`,
  )
  return {
    html: `<table style="border-collapse:collapse;width:100%">${body.join('')}</table>`,
    truth: rows.map((row) => row.join('  ')),
    width: 900,
  }
}

function form(random: Choices): Layout {
  const words = new Phrases(random)
  const [label, note] = random.chance(0.5) ? [words.title, words.sentence] : [words.chineseLabel, words.chinese]
  const [heading, hint, buttons] = [label(), note(), random.times(2, 3, label)]
  const fields = random.times(5, 7, () => [
    label(),
    random.pick([words.path, words.number, words.version, label, () => ''])(),
  ])
  const toggle =
    '<div style="width:36px;height:20px;border-radius:10px;background:var(--accent1)"><div style="width:16px;height:16px;margin:2px 0 0 18px;float:left;border-radius:8px;background:#fff"></div></div>'
  const rows = fields.map(
    ([name, value]) =>
      `<div style="display:flex;justify-content:space-between;align-items:center;padding:7px 0;border-top:1px solid var(--border)">${name}${value ? `<div style="width:360px;padding:4px 8px;border:1px solid var(--faint);border-radius:5px">${value}</div>` : toggle}</div>`,
  )
  const actions = buttons.map(
    (text, index) =>
      `<span style="padding:6px 14px;margin-left:10px;border-radius:6px;${index ? 'border:1px solid var(--faint)' : 'background:#1668dc;color:#fff'}">${text}</span>`,
  )
  return {
    html: `<h2>${heading}</h2><p class="faint">${escape(hint)}</p>${rows.join('')}<p style="text-align:right">${actions.join('')}</p>`,
    truth: [heading, hint, ...fields.map((field) => field.join('  ').trim()), buttons.join('  ')],
    width: 720,
  }
}

function article(random: Choices): Layout {
  const { title, sentence, chinese, camel } = new Phrases(random)
  const [heading, link, code] = [title(), sentence(), `${camel()}()`]
  const lines = random.times(6, 9, () => random.pick([sentence, sentence, chinese])())
  return {
    html: `<h1 style="font-size:${random.int(22, 56)}px;margin:0 0 12px">${heading}</h1>${lines.map(escape).join('<br>')}<p><u style="color:var(--accent1)">${escape(link)}</u></p><p>Call <code style="background:var(--border);padding:2px 4px;border-radius:4px">${code}</code> once.</p>`,
    truth: [heading, ...lines, link, `Call ${code} once.`],
    width: 760,
  }
}

/** A whole editor window: menu, file tree, code, terminal, a side chat and a status bar. */
function ide(random: Choices): Layout {
  const words = new Phrases(random)
  const menu = ['File', 'Edit', 'Selection', 'View', 'Go', 'Run', 'Terminal', 'Help']
  const files = random.times(18, 28, words.file)
  const tabs = random.times(3, 4, words.file)
  const code = listing(words.code(26), true)
  const terminal = listing(random.times(9, 9, words.terminal), false)
  const notes = random.times(8, 12, () => random.pick([words.sentence, words.chinese])())
  const status = ['main', `Ln ${words.number()}, Col ${words.number()}`, 'UTF-8', 'TypeScript']
  const bar = (items: string[], style: string): string =>
    `<div style="display:flex;gap:28px;padding:6px 14px;${style}">${items.map((item) => `<span>${item}</span>`).join('')}</div>`
  const selected = random.int(0, files.length - 1)
  const tree = files.map(
    (file, index) =>
      `<div style="padding:2px 14px;${index === selected ? 'background:var(--border)' : ''}">${FILE_ICON}${file}</div>`,
  )
  return {
    html: `<div style="position:fixed;inset:0;display:flex;flex-direction:column">${bar(menu, 'background:var(--border)')}
      <div style="display:flex;flex:1;min-height:0"><div style="width:280px;padding-top:8px;background:var(--panel)">${tree.join('')}</div>
      <div style="flex:1;display:flex;flex-direction:column">${bar(tabs, 'background:var(--panel)')}<div style="flex:1;padding:8px 16px">${code.html}</div><div style="padding:10px 16px;border-top:1px solid var(--border)">${terminal.html}</div></div>
      <div style="width:620px;padding:0 16px;border-left:1px solid var(--border)">${notes.map((note) => `<p>${escape(note)}</p>`).join('')}</div></div>
      ${bar(status, 'background:#007acc;color:#fff')}</div><div style="height:1048px"></div>`,
    truth: [menu.join('  '), ...files, tabs.join('  '), ...code.truth, ...terminal.truth, ...notes, status.join('  ')],
    width: 1920,
  }
}

/** A whole browser window: tabs, the address, and a manual page with its menu, a list and a code block. */
function browser(random: Choices): Layout {
  const words = new Phrases(random)
  const [label, note] = random.chance(0.5) ? [words.title, words.sentence] : [words.chineseLabel, words.chinese]
  const [tabs, links, menu] = [random.times(2, 5, words.title), random.times(4, 6, label), random.times(8, 14, label)]
  const address = `https://docs.example.com/${words.path()}?rev=${words.hash()}`
  const [heading, intro, steps] = [
    label(),
    random.times(3, 5, note),
    random.times(3, 4, (index) => `${index + 1}. ${note()}`),
  ]
  const code = listing(words.code(8), false)
  const tab = (text: string, index: number): string =>
    `<div style="width:190px;padding:7px 12px;border-radius:9px 9px 0 0;${index ? '' : 'background:var(--paper)'}">${FILE_ICON}${text}</div>`
  const entry = (text: string, index: number): string =>
    `<div style="padding:6px 12px;border-radius:6px;${index === 2 ? 'background:var(--panel);color:var(--accent1);font-weight:700' : ''}">${text}</div>`
  return {
    html: `<div style="margin:-16px"><div style="display:flex;padding:8px 8px 0;background:var(--border)">${tabs.map(tab).join('')}</div>
      <div style="margin:6px 90px;padding:5px 16px;border-radius:18px;background:var(--panel)">${address}</div>
      <div style="display:flex;gap:36px;justify-content:end;padding:14px 30px;border-block:1px solid var(--border)">${links.map((link) => `<span>${link}</span>`).join('')}</div>
      <div style="display:flex;gap:40px;padding:20px"><div style="width:220px">${menu.map(entry).join('')}</div>
      <div style="flex:1;line-height:1.75"><h1 style="margin:0">${heading}</h1><p>${intro.map(escape).join('<br>')}</p><p style="margin-left:20px">${steps.map(escape).join('<br>')}</p>
      <div style="padding:14px;border-radius:8px;background:var(--panel)">${code.html}</div></div></div></div><div style="height:32px"></div>`,
    truth: [tabs.join('  '), address, links.join('  '), ...menu, heading, ...intro, ...steps, ...code.truth],
    width: 1366,
  }
}

export const layouts = {
  code: (random) => ({ ...listing(new Phrases(random).code(random.int(14, 22)), random.chance(0.5)), width: 860 }),
  terminal: (random) => ({
    ...listing(['$ make', ...random.times(10, 16, new Phrases(random).terminal)], false),
    width: 1000,
  }),
  trace: (random) => ({ ...listing(new Phrases(random).trace(random.int(8, 14)), false), width: 1100 }),
  chat: (random) => chat(random, 8),
  table,
  form,
  article,
  browser,
  ide,
  long: (random) => chat(random, 150),
} satisfies Record<string, (random: Choices) => Layout>

export type Kind = keyof typeof layouts
