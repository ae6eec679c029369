import type { OcrLine } from '../../shared/api/ocr.ts'
import type { Match } from '../../shared/api/pixels.ts'

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\u3000-\u303f\uff00-\uff60]/u

/** Case, width, spaces and the shapes that OCR confuses make no difference. */
function fold(character: string): string {
  return character.normalize('NFKC').toLowerCase().replaceAll(/\s/g, '').replaceAll('0', 'o').replaceAll(/[1i|]/g, 'l')
}

/** Whether a word goes on from one character to the next. Chinese has no such breaks to respect. */
function joins(left = ' ', right = ' '): boolean {
  return [left, right].every((character) => /[\p{L}\p{N}]/u.test(character) && !WIDE.test(character))
}

/** A word's characters and the space after it. OCR places the word; within it, the usual widths place each character. */
function placeCharacters({
  text,
  x,
  width,
}: OcrLine['words'][number]): { character: string; left: number; right: number }[] {
  const characters = Array.from(text)
  const sums = [0]
  for (const character of characters) sums.push(sums.at(-1)! + (WIDE.test(character) ? 1.8 : 1))
  const edge = (index: number): number => Math.round(x + width * Math.min(1, (sums[index] ?? Infinity) / sums.at(-1)!))
  return [...characters, ' '].map((character, index) => ({ character, left: edge(index), right: edge(index + 1) }))
}

function findInLine(
  { text, box, words }: OcrLine,
  wanted: string,
  target: string,
): (Match & { rank: number; whole: boolean })[] {
  const placed = words.flatMap(placeCharacters)
  const characters = placed.map(({ character }) => character)
  const folded = characters.map(fold)
  const owners = folded.flatMap((piece, index) => Array.from({ length: piece.length }, () => index))
  const line = folded.join('')

  const found = []
  for (let at = line.indexOf(wanted); at >= 0; at = line.indexOf(wanted, at + wanted.length)) {
    const [start, end] = [owners[at]!, owners[at + wanted.length - 1]! + 1]
    const whole = !joins(characters[start - 1], characters[start]) && !joins(characters[end - 1], characters[end])
    const verbatim = characters.slice(start, end).join('') === target
    const x = placed[start]!.left
    found.push({
      box: { ...box, x, width: Math.max(1, placed[end - 1]!.right - x) },
      label: text.trim(),
      whole,
      rank: Number(whole) * 4 + Number(verbatim) * 2 + Number(line === wanted),
    })
  }
  return found
}

/** Best first, then in reading order. Matches inside a word count only when asked for and there is no other. */
export function findText(lines: OcrLine[], target: string, insideWords: boolean): Match[] {
  const wanted = Array.from(target, fold).join('')
  if (wanted === '') return []
  const found = lines.flatMap((line) => findInLine(line, wanted, target)).sort((a, b) => b.rank - a.rank)
  const kept = insideWords && !found[0]?.whole ? found : found.filter(({ whole }) => whole)
  return kept.map(({ box, label }) => ({ box, label }))
}
