// Joins blobs into segments: stretches of one line of text with no wide gap or border in them.
import type { Box } from '../../shared/api/images.ts'
import type { Marks } from './marks.ts'
import { bottom, middle, overlapX, overlapY, right, union } from './raster.ts'
import { Rows } from './rows.ts'

interface Chain extends Box {
  /** The mean height of its letters. Unlike `height`, it does not creep up as the chain grows. */
  size: number
  /** The width of the blobs that `size` is the mean of. */
  inked: number
  blobs: number
  /** Taken over by another chain. */
  gone?: boolean
}

/** In heights of the line. */
const WIDEST_GAP = 1.5
/** Heights within this ratio are alike. */
const ALIKE = 1.6
/** A line with brackets and descenders, in heights of its small letters. */
const TALLEST_LINE = 2.3

const toChain = (box: Box): Chain => ({ ...box, size: box.height, inked: box.width, blobs: 1 })

export function findSegments({ blobs, rules }: Marks): { segments: Box[]; usualHeight: number } {
  const ruled = new Rows(rules)
  const divided = (a: Box, b: Box): boolean =>
    ruled
      .near(a)
      .some(
        (wall) =>
          wall.x >= Math.min(right(a), right(b)) &&
          wall.x <= Math.max(a.x, b.x) &&
          overlapY(wall, a) >= 0 &&
          wall.height > 2.5 * a.height,
      )
  const partOfRule = (blob: Box): boolean =>
    Math.min(blob.width, blob.height) <= 3 &&
    ruled
      .near(blob, 1)
      .some((rule) =>
        rule.height === 0
          ? blob.height <= 3 && overlapY(rule, blob) >= -1 && overlapX(rule, blob) > 0 && rule.width > blob.width + 40
          : blob.width <= 3 && overlapX(rule, blob) >= -1 && overlapY(rule, blob) > 0 && rule.height > blob.height + 40,
      )

  const words = chainAlike(
    blobs.filter((blob) => !partOfRule(blob)),
    divided,
  )
  const usualHeight = usualHeightOf(words)
  const fit = (tall: Chain, low: Chain): number => {
    const score = fitInLine(tall, low, usualHeight)
    return score > 0 && divided(tall, low) ? 0 : score
  }
  const plain = new Rows(words.filter((word) => isPlainText(word, usualHeight)))
  const rough = absorb(
    words.filter((word) => !isGuide(word, usualHeight)).flatMap((word) => splitAroundText(word, plain)),
    fit,
  )
  const rows = new Rows(rough)
  const lines = absorb(
    rough.flatMap((chain) => splitAcrossLines(chain, rows)),
    fit,
  )
  const segments = absorb(lines, (tall, low) => fitOfLowMarks(tall, low, usualHeight))
  const kept = new Rows(segments.filter((segment) => !isSpeck(segment, usualHeight)))
  // An empty cell of a table holds a dash, as small as a speck.
  const isDash = (mark: Box): boolean =>
    mark.width >= Math.max(3, mark.height * 1.5) &&
    mark.width < usualHeight &&
    kept.near(mark).some((line) => Math.abs(middle(line) - middle(mark)) < line.height / 4)
  return { segments: segments.filter((segment) => !isSpeck(segment, usualHeight) || isDash(segment)), usualHeight }
}

/** The height that half of the page's text, by length, stays under. */
function usualHeightOf(words: Chain[]): number {
  const tall = words.filter(({ height }) => height > 5).sort((a, b) => a.height - b.height)
  let rest = tall.reduce((total, { inked }) => total + inked, 0) / 2
  return tall.find(({ inked }) => (rest -= inked) <= 0)?.height ?? 12
}

function join(host: Chain, guest: Chain): void {
  const weight = guest.size * 2.5 > host.size ? guest.inked : 0
  const size = (host.size * host.inked + guest.size * weight) / (host.inked + weight)
  Object.assign(host, union([host, guest]), { size, inked: host.inked + weight, blobs: host.blobs + guest.blobs })
}

/** Only blobs of like height, so that an icon cannot tie two lines together. */
function chainAlike(blobs: Box[], divided: (a: Box, b: Box) => boolean): Chain[] {
  const chains: Chain[] = []
  const open = new Rows<Chain>([])
  for (const blob of blobs.toSorted((a, b) => a.x - b.x)) {
    let host: Chain | undefined
    for (const chain of open.near(blob)) {
      const [low, tall] = [Math.min(chain.size, blob.height), Math.max(chain.size, blob.height)]
      const gap = blob.x - right(chain)
      if (gap > chain.height * 2) open.remove(chain)
      else if (gap <= tall && tall <= low * ALIKE && overlapY(chain, blob) >= low * 0.7 && !divided(chain, blob))
        host = chain
    }
    if (host) join(host, toChain(blob))
    else chains.push((host = toChain(blob)))
    open.add(host)
  }
  return chains
}

/** An editor's indent guide, or a scroll bar. */
function isGuide({ width, height }: Box, usualHeight: number): boolean {
  return height > usualHeight * 1.7 && width < height / 9
}

function isSpeck({ width, height }: Box, usualHeight: number): boolean {
  const rule = height < usualHeight / 4 && width > usualHeight * 3
  return rule || (height < usualHeight / 3 && width < usualHeight / 3) || (height < 5 && width < 4)
}

function isPlainText({ width, height, blobs }: Chain, usualHeight: number): boolean {
  return height > usualHeight * 0.6 && height < usualHeight * 1.4 && width > height * 2 && blobs > 1
}

/** A mark that reaches around several lines, such as the branches of a tree, would take them all in. */
function splitAroundText(chain: Chain, text: Rows<Chain>): Chain[] {
  if (chain.blobs > 3) return [chain]
  const within = [...new Set(text.near(chain))].filter(
    (line) =>
      line.height * ALIKE < chain.height && overlapY(line, chain) > line.height / 2 && overlapX(line, chain) > 0,
  )
  if (!areStacked(within)) return [chain]
  return chain.height > within[0]!.height * 6 ? [] : partsOf(chain, within)
}

const areStacked = (lines: Box[]): boolean =>
  lines.some((line) => lines.some((other) => overlapY(line, other) < line.height / 4))
const partsOf = ({ x, width }: Box, lines: Box[]): Chain[] =>
  lines.map(({ y, height }) => toChain({ x, width, y, height }))

/** In tightly set text, a letter that touches one in the next line forms one blob with it: each line gets its part. */
function splitAcrossLines(chain: Chain, rows: Rows<Chain>): Chain[] {
  const beside = rows
    .near(chain)
    .filter(
      (line) =>
        line.height * 1.4 < chain.height &&
        line.height * 4 > chain.height &&
        line.width > line.height * 1.5 &&
        overlapY(line, chain) > line.height * 0.55 &&
        overlapX(line, chain) > -line.height * (chain.width < chain.height * 0.7 ? 1 : 0.5),
    )
  const amid = beside.some((line) => line.x < chain.x) && beside.some((line) => right(line) > right(chain))
  return amid || areStacked(beside) ? partsOf(chain, beside) : [chain]
}

/** Lets each chain join the taller one that it fits best, until none fits any other. A fit of 0 is none. */
function absorb(chains: Chain[], fit: (tall: Chain, low: Chain) => number): Chain[] {
  const rows = new Rows(chains)
  for (let changed = true; changed;) {
    changed = false
    chains = chains.filter(({ gone }) => !gone).sort((a, b) => b.height - a.height)
    for (const guest of chains) {
      let [best, host]: [number, Chain?] = [0]
      for (const other of rows.near(guest, 16)) {
        const score = other === guest || other.height < guest.height ? 0 : fit(other, guest)
        if (score > best) [best, host] = [score, other]
      }
      if (!host) continue
      join(host, guest)
      rows.remove(guest)
      rows.add(host)
      guest.gone = changed = true
    }
  }
  return chains
}

function fitInLine(tall: Chain, low: Chain, usualHeight: number): number {
  const gap = -overlapX(tall, low)
  if (gap > tall.height * WIDEST_GAP) return 0
  const shared = overlapY(tall, low) / low.height
  const height = Math.max(bottom(tall), bottom(low)) - Math.min(tall.y, low.y)
  if (height > tall.height && height > Math.max(tall.size, low.size) * TALLEST_LINE) return 0
  if (low.height * ALIKE >= tall.height) return shared >= 0.6 ? 2 + shared : 0

  const enclosed = -gap >= low.width && shared >= 1
  const word = low.width > low.height * 1.5 && low.height > Math.max(5, usualHeight * 0.5)
  // An icon, or letters of two lines that touch, must not take in the text beside it.
  const outsize = tall.height > usualHeight * ALIKE && tall.width < tall.height * 2
  if (outsize && !enclosed && (word || gap > tall.height * 0.3)) return 0
  if (word && tall.width < low.width && tall.height > low.size * TALLEST_LINE) return 0
  // Dots, quotes and underscores may lie just outside the letters' rows.
  const outside = Math.max(tall.y - middle(low), middle(low) - bottom(tall)) / tall.height
  const underscore = low.width >= low.height * 3 && low.width >= tall.height * 0.4 && low.height <= tall.height * 0.2
  const [above, below] = low.height > tall.height * 0.45 ? [0.05, 0.05] : underscore ? [0.02, 0.45] : [0.3, 0.36]
  const reach = middle(low) > middle(tall) ? below : above
  const rule = low.width > tall.height * 2.5 && outside > 0 && gap < -tall.height
  return outside <= reach && !rule ? 1 - outside - Math.max(0, gap) / tall.height / 10 : 0
}

/** Marks with no letter beside them, as in `=`, `- - -` or `三`. */
function fitOfLowMarks(tall: Box, low: Box, usualHeight: number): number {
  const near = overlapX(tall, low) > -usualHeight && overlapY(tall, low) > -usualHeight * 0.3
  const small = low.height < usualHeight * 0.5 && low.width < usualHeight * 3
  return Number(near && small && union([tall, low]).height <= usualHeight * 1.2)
}
