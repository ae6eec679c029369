import { isDeepStrictEqual } from 'node:util'
import type { Composer, Composition, Row } from '../dsh/composition.ts'
import { appendEntry, removeItem, replaceText } from '../dsh/patch-edit.ts'
import { diagnosis, locate, type Diagnosis } from './diagnosis.ts'

type Cure = Pick<Diagnosis, 'fix'> & Partial<Pick<Diagnosis, 'repair' | 'apply'>>

export function checkDuplicates(composer: Composer, composition: Composition): Diagnosis[] {
  const { draft } = composer
  const { profile, rows } = composition
  // Each group counts its ids by itself.
  const twins = [...Map.groupBy(rows, ({ group }) => group).values()]
    .flatMap((siblings) => [...Map.groupBy(siblings, ({ id }) => id)])
    .filter(([id, same]) => id !== undefined && same.length > 1)
  return twins.map(([id = '', same]) => {
    const [first, second] = same as [Row, Row]
    // The home's row serves the other profiles too, so the profile's is the one to give way.
    const firstGivesWay = second.layer === composer.homeLayer && first.layer !== second.layer && !first.layer.bundle
    const [spare, kept] = firstGivesWay ? [first, second] : [second, first]
    const { where, file, line, profile: concerned } = locate(draft, spare, profile)
    return diagnosis('duplicate_id', `${file}:${id}:${same.length}`, {
      params: { id, file, line },
      profile: concerned,
      stopsDsh: true,
      cause: `The row id "${id}" is used twice: in ${where}, and in ${locate(draft, kept, profile).where}.`,
      ...cureFor(composer, composition, spare, kept),
    })
  })
}

function cureFor(composer: Composer, { profile, rows, layers }: Composition, spare: Row, kept: Row): Cure {
  const { draft, homeLayer } = composer
  const { id, layer, place } = spare
  if (layer.bundle) return { fix: `Remove one of the two: dsh plugin --profile ${profile} remove ${layer.bundle}` }
  const isPatched = layers.some(({ entries }) => entries.some((entry) => entry.id === id))

  if (spare.name !== kept.name) {
    let number = 2
    while (rows.some((row) => row.id === `${id}-${number}`)) number++
    return {
      fix: `They are different plugins, so rename one to "${id}-${number}".`,
      // An entry that aims at the id would then reach the other plugin.
      repair: isPatched ? 'ask' : 'safe',
      apply: () => replaceText(draft, layer.file, [...place, 'id'], `${id}-${number}`),
    }
  }

  const remove = (): void => removeItem(draft, layer.file, place)
  const neededElsewhere =
    layer === homeLayer && composer.all.some((other) => other.rows.filter((row) => row.id === id).length < 2)
  if (neededElsewhere) {
    return {
      fix: 'Remove the row from the home. Profiles without that bundle then lose the plugin.',
      repair: 'ask',
      apply: remove,
    }
  }
  const written = place.reduce<unknown>((value, key) => (value as Record<string, unknown>)[key], layer.entries)
  const extras = Object.entries(written as object).filter(
    ([field, value]) => !isDeepStrictEqual(value, kept.options[field]),
  )
  if (extras.length === 0) return { fix: 'Remove the repeated row.', apply: remove }
  if (rows.indexOf(spare) < rows.indexOf(kept) || isPatched) {
    return {
      fix: 'Remove the repeated row. Its settings differ, and the other ones will hold.',
      repair: 'ask',
      apply: remove,
    }
  }
  return {
    fix: 'Turn the repeated row into a patch of the first, with the same settings.',
    apply: () => {
      remove()
      appendEntry(draft, layer.file, { id, ...Object.fromEntries(extras) })
    },
  }
}
