import { useEffect, useState, type ReactNode } from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { CardState, CardTest } from '../../shared/plugin-page.ts'
import styles from './card.css?raw'
import { Choices } from './choices.tsx'
import { CARD_SLOT, type CallHost, type RenderSlot } from './dsh-page.ts'
import type { Words } from './words.ts'

interface CardProps {
  callHost: CallHost
  words: Words
  renderSlot: RenderSlot
}

type Outcome = { test: CardTest } | { link: string } | { error: string } | 'testing'

/** Only while the card is on the screen. */
const REFRESH_MS = 2000

export function Card({ callHost, words, renderSlot }: CardProps): ReactNode {
  const [state, setState] = useState<CardState>()
  const [unreachable, setUnreachable] = useState<string>()
  const [outcome, setOutcome] = useState<Outcome>()
  const fail = (error: unknown): void => setOutcome({ error: messageOf(error) })

  useEffect(() => {
    const refresh = (): void => {
      if (document.hidden) return
      callHost('state', {})
        .then(setState)
        .then(
          () => setUnreachable(undefined),
          (error: unknown) => setUnreachable(messageOf(error)),
        )
    }
    refresh()
    const timer = setInterval(refresh, REFRESH_MS)
    return () => clearInterval(timer)
  }, [callHost])

  function test(): void {
    setOutcome('testing')
    callHost('test', {}).then((result) => setOutcome({ test: result }), fail)
  }

  function open(): void {
    callHost('open', {}).then((opened) => {
      // A browser may block the new tab; the link is then shown for a click.
      const tab = opened.shown === 'link' ? window.open(opened.url) : undefined
      if (tab) tab.opener = null
      setOutcome(opened.shown === 'link' && !tab ? { link: opened.url } : undefined)
    }, fail)
  }

  const running = state?.service === 'running'
  return (
    <section className="dshc-card" aria-label="dsh-companion">
      <style>{styles}</style>
      <h2>dsh-companion</h2>
      <p className="dshc-hint">{words.intro}</p>
      <div className="dshc-state">
        {state ? <Status state={state} words={words} /> : !unreachable && <p>{words.loading}</p>}
        {unreachable && <Problem headline={words.failed} detail={unreachable} />}
        <fieldset className="dshc-actions" disabled={!running}>
          <button type="button" className="dshc-control" onClick={test} disabled={outcome === 'testing'}>
            {outcome === 'testing' ? words.testing : words.test}
          </button>
          <button type="button" className="dshc-control" onClick={open}>
            {words.open}
          </button>
        </fieldset>
        <div className="dshc-outcome" aria-live="polite">
          {running && typeof outcome === 'object' && <Result outcome={outcome} words={words} />}
        </div>
      </div>
      {state && (
        <Choices
          state={state}
          words={words}
          renderSlot={renderSlot}
          choose={(choice, value) => {
            setState({ ...state, [choice]: value })
            callHost('choose', { choice, value }).then(setState, fail)
          }}
        />
      )}
      {renderSlot(CARD_SLOT, {})}
    </section>
  )
}

function Status({ state, words }: { state: CardState; words: Words }): ReactNode {
  const { service, providers, skippedTools } = state
  const hints = {
    running: providers.length > 0 ? words.readBy(providers) : words.ocrOnly,
    stopped: words.stoppedHint,
    mismatch: words.mismatchHint,
  }
  return (
    <>
      <p className="dshc-headline" data-service={service}>
        {words.service[service]}
      </p>
      <p className="dshc-hint">{hints[service]}</p>
      {skippedTools.length > 0 && <p className="dshc-hint">{words.skipped(skippedTools)}</p>}
    </>
  )
}

function Result({ outcome, words }: { outcome: Exclude<Outcome, 'testing'>; words: Words }): ReactNode {
  if ('error' in outcome) return <Problem headline={words.failed} detail={outcome.error} />
  if ('link' in outcome) {
    return (
      <a href={outcome.link} target="_blank" rel="noreferrer">
        {words.openLink}
      </a>
    )
  }
  const { test } = outcome
  if (test.code === 'ocr_only') return <p>{words.verdicts.ocr_only}</p>
  if (test.code === 'ok') return <p>{words.passed(test.provider, (test.latencyMs / 1000).toFixed(1))}</p>
  return <Problem headline={words.verdicts[test.code]} detail={`${test.provider}: ${test.message}`} />
}

function Problem({ headline, detail }: { headline: string; detail: string }): ReactNode {
  return (
    <p className="dshc-problem">
      {headline}
      <span className="dshc-hint">{detail}</span>
    </p>
  )
}
