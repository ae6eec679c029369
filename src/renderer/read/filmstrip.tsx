import './filmstrip.css'
import { CircleAlert, EyeOff, Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { useStore } from '../data/store.ts'
import { Button, Spinner } from '../ui/button.tsx'
import { Thumbnail } from '../ui/picture.tsx'
import { changeSession, isUnderWay, removeItems, session, type Item } from './session.ts'

/** Every open image, with its progress. */
export function Filmstrip({ onPick }: { onPick: () => void }): ReactNode {
  const { t } = useTranslation()
  const { items, selected } = useStore(session)
  return (
    <footer className="filmstrip row">
      <ul className="row" aria-label={t('read.images')}>
        {items.map((each) => (
          <Frame key={each.key} item={each} current={each.key === selected} />
        ))}
      </ul>
      <button type="button" className="add" aria-label={t('read.choose')} title={t('read.choose')} onClick={onPick}>
        <Plus />
      </button>
      <span className="grow" />
      <Button look="quiet" onClick={() => removeItems(() => true)}>
        {t('read.clear')}
      </Button>
    </footer>
  )
}

const reveal = (frame: HTMLElement | null): void => frame?.scrollIntoView({ block: 'nearest', inline: 'nearest' })

function Frame({ item, current }: { item: Item; current: boolean }): ReactNode {
  const { t } = useTranslation()
  const { key, name, image, review, turns } = item
  const state = review ? 'review' : ((turns.find(isUnderWay) ?? turns.at(-1))?.state ?? 'waiting')
  const marks = { review: <EyeOff />, waiting: <Spinner />, reading: <Spinner />, failed: <CircleAlert /> }
  return (
    <li ref={current ? reveal : undefined}>
      <button
        type="button"
        className="frame"
        aria-current={current}
        aria-label={`${name}: ${t(`read.state.${state}`)}`}
        title={name}
        onClick={() => changeSession({ selected: key })}
      >
        {image ? <Thumbnail id={image.id} /> : <span className="thumbnail" />}
        {state !== 'done' && state !== 'cancelled' && (
          <span className="mark" data-tone={state === 'failed' ? 'bad' : 'accent'}>
            {marks[state]}
          </span>
        )}
      </button>
      <button
        type="button"
        className="remove"
        aria-label={t('read.remove', { name })}
        onClick={() => removeItems((each) => each.key === key)}
      >
        <X />
      </button>
    </li>
  )
}
