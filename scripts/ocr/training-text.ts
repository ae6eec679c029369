// Lines of text for the glyph network to learn from: real code and prose, Chinese, and strings with no pattern.
import { globSync, readFileSync } from 'node:fs'
import type { Choices } from '../../bench/ocr/choices.ts'
import { ASCII, FULL_WIDTH, ICON, SYMBOLS } from '../../src/service/ocr/glyph-format.ts'

const DIGITS = '0123456789'
const HEX = `${DIGITS}abcdef`
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const PUNCTUATION = ASCII.replace(/[\w ]/g, '') + '_'
const LOOKALIKES = '0Oo1lI|!ij5S8B2Zz9gq6bcCsSvVwWxXuUpPkK\'`",.;:_-~()[]{}rnm'
const OPERATORS =
  `=> -> == === != !== <= >= && || :: := ... // /* */ /** <!-- --> </ /> ++ -- ** << >> >>> ?? ?. __ |> <- ## ### """ ''' \`\`\` :// [] {} () }); }, ]; \${ ~/ ^^^^ ~~~~ ---- ==== |`.split(
    ' ',
  )
const COMPARISONS = '<= >= <= >= < > != !== === == = => -> || | && ?. ?? ^ @^ ~ * : ::'.split(' ')
const ABBREVIATIONS = 'ID API URL UI AI CLI CI IP I/O N/A OK INFO FAIL HTML SQL UTF-8 x64 iOS'.split(' ')
/** Chinese characters that look most like Latin letters and marks, and letters of other alphabets. */
const PLAIN_FOREIGN = '一一一二三十丁厂卜人入八儿几了口日曰工下上土士川小个大中也之么以门山己已心比刀力乙千于'
const OTHER_FOREIGN = 'éèüöäàáóñçßπΩ≤≥±①②のはをにしてアクトシ한글'

/** The 3,755 common characters of GB 2312. */
const HAN = new TextDecoder('gbk').decode(
  Uint8Array.from(
    Array.from({ length: 3755 }, (_, index) => [0xb0 + Math.floor(index / 94), 0xa1 + (index % 94)]).flat(),
  ),
)

function linesOf(pattern: string, random: Choices): string[] {
  const files = globSync(pattern).sort()
  return random
    .times(1500, 1500, () => readFileSync(random.pick(files), 'utf8').split('\n'))
    .flatMap((lines) => random.times(30, 30, () => random.pick(lines).trim()))
    .filter((line) => /^[ -~]{1,200}$/.test(line))
}

export function createTextSource(random: Choices): () => string {
  const code = linesOf('node_modules/*/{lib,src,gyp}/**/*.{js,ts,py,h,css}', random).filter(
    (line) => !line.startsWith('*'),
  )
  const prose = linesOf('node_modules/*/*.md', random)
  const words = prose.flatMap((line) => line.match(/\b[a-z]{2,12}\b/gi) ?? [])
  const word = (): string => random.pick(words)
  const digits = (low: number, high = low): string => random.letters(DIGITS, low, high)
  const han = (): string => random.times(1, 6, () => random.pick(random.chance(0.2) ? PLAIN_FOREIGN : HAN)).join('')
  const number = (): string =>
    random.pick([
      () => digits(1, 5),
      () => digits(1, 2),
      () => random.times(2, 4, () => digits(1, 3)).join(random.pick('..,:-/')),
      () => `${random.pick('v#$-+(¥:')}${digits(1, 3)}.${digits(1, 2)}`,
      () => digits(1, 3) + random.pick(['%', 'ms', 's', 'px', 'MB', ' KB', 'x', 'k', 'G', '°C', ')']),
      () => random.letters(HEX, 6, 12),
      () => `0x${random.letters(HEX, 4, 8).toUpperCase()}`,
    ])()
  const token = (): string =>
    random.pick([
      word,
      number,
      number,
      () => word().toUpperCase(),
      () => capital(word()),
      () => random.times(2, 3, word).join(random.pick(['_', '__', '-', '/', '\\', '.', '::', '@', '=', '|'])),
      () =>
        random
          .pick(['__$__', '"$"', "'$'", '`$`', '[$]', '{$}', '<$>', '($)', '“$”', '‘$’', '$’s', '--$', '_$'])
          .split('$')
          .join(word()),
      () => random.pick(OPERATORS),
      () => random.pick(OPERATORS),
      () => random.letters(ASCII.slice(1), 1, 8),
      () => random.letters(LOOKALIKES, 1, 5),
      () => random.letters(UPPER + DIGITS, 1, 7),
      () => random.letters(PUNCTUATION, 1, 3),
      () => (random.chance(0.2) ? random.pick(['├──', '└──', '│']) : random.pick(SYMBOLS)),
      () => (random.chance(0.7) ? ICON : word() + random.pick(OTHER_FOREIGN)),
    ])()
  const chinese = (): string =>
    random.pick([han, han, han, han, word, number, token])() +
    random.pick([
      '',
      '',
      ' ',
      ' ',
      '，',
      '。',
      '：',
      random.pick(FULL_WIDTH),
      random.pick(FULL_WIDTH),
      random.pick([': ', ', ', ':', ',', '(', ')', '“', '”', '/']),
    ])
  const withL = words.filter((some) => /l|fi/.test(some))
  const capital = (some: string): string => some.replace(/^./, (first) => first.toUpperCase())
  // In many fonts only the word tells I from l.
  const clause = (): string =>
    random.pick([
      () => `${random.pick(['I', 'I', 'If', 'It', 'Is', 'In', "I'm", "I'll", 'All'])} ${word()}`,
      () => capital(random.pick(withL)),
      () => random.pick(withL),
      () => `${random.pick(withL)}.${random.pick(withL).slice(0, 4)}`,
      () => `${word()} ${random.pick(ABBREVIATIONS)}`,
      () => `${word()}${random.pick('.?,')} I ${word()}`,
      () => `${word()}${digits(1)}`,
      () => word() + capital(random.pick(withL)),
      () => `${word()}${random.pick('.,?!:;')}`,
    ])()
  const expression = (): string =>
    `${random.pick([word, number])().slice(0, 6)}${random.pick([' $ ', ' $ ', '$']).split('$').join(random.pick(COMPARISONS))}`
  const excerpt = (line: string): string => line.slice(random.int(0, Math.max(0, line.length - 50))).slice(0, 56)

  return () =>
    random
      .pick([
        () => excerpt(random.pick(code)),
        () => excerpt(random.pick(code)),
        () => excerpt(random.pick(prose)),
        () => (random.chance(0.2) ? `${ICON} ` : '') + random.times(1, 6, word).join(' '),
        () => random.times(2, 8, token).join(random.chance(0.1) ? '  ' : ' '),
        () => random.times(2, 8, token).join(' '),
        () => random.times(1, 7, chinese).join(''),
        () => random.times(1, 7, chinese).join(''),
        () => random.times(1, 5, clause).join(' '),
        () => random.times(1, 4, expression).join('') + number(),
        () => random.pick([() => random.times(1, 3, () => random.pick(PLAIN_FOREIGN)).join(''), han, word, clause])(),
        token,
        () =>
          random.pick([
            digits(1, 3),
            digits(1),
            random.pick('{}[]()$>#-|*+'),
            random.pick('+-0'),
            random.pick(['});', '},', '];', ');', '};']),
            ICON,
            ICON,
            han(),
          ]),
      ])()
      .slice(0, 60)
      .trim() || '0'
}
