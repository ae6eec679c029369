// How close a reading is to the truth.
import { diffArrays } from 'diff'

const charactersOf = (text: string): string[] => Array.from(text.normalize('NFKC').replace(/\s/gu, ''))
const wordsOf = (text: string): string[] => text.normalize('NFKC').match(/\p{Script=Han}|\w+/gu) ?? []
const rowsOf = (text: string): string[] => text.split('\n').filter((row) => row.trim() !== '')

/** Edit distance over the truth's length, after NFKC and without white space. Order counts. */
export function characterErrorRate(truth: string, read: string): number {
  const [wanted, found] = [charactersOf(truth), charactersOf(read)]
  let distances = Array.from({ length: found.length + 1 }, (_, index) => index)
  for (const [row, char] of wanted.entries()) {
    const next = [row + 1]
    for (const [column, other] of found.entries()) {
      next.push(Math.min(next[column]! + 1, distances[column + 1]! + 1, distances[column]! + Number(char !== other)))
    }
    distances = next
  }
  return distances.at(-1)! / wanted.length
}

/** The share of the truth's words that were read, in any order. */
export function wordsFound(truth: string, read: string): number {
  const left = Map.groupBy(wordsOf(read), (word) => word)
  const wanted = wordsOf(truth)
  return wanted.filter((word) => left.get(word)?.pop()).length / wanted.length
}

/** The share of rows that are right to the last space and indent. A gap of several spaces counts as one. */
export function exactRows(truth: string, read: string): number {
  const [wanted, found] = [truth, read].map((text) => rowsOf(text).map((row) => row.replace(/(\S) +/g, '$1 ')))
  const same = diffArrays(wanted!, found!).filter(({ added, removed }) => !added && !removed)
  return same.reduce((total, { count }) => total + count, 0) / wanted!.length
}
