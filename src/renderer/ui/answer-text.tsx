import { Suspense, useDeferredValue, type ReactNode } from 'react'
import { onDemand } from './on-demand.tsx'

const Markdown = onDemand(() => import('./markdown.tsx'))

/** `verbatim` is for OCR, whose spaces and signs are the content. */
export function AnswerText({ text, verbatim }: { text: string; verbatim: boolean }): ReactNode {
  // Parsing may fall behind a fast stream, so that typing and scrolling never do.
  const settled = useDeferredValue(text)
  if (verbatim) return <pre className="code-block">{text}</pre>
  return (
    <Suspense fallback={<p>{text}</p>}>
      <Markdown text={settled} />
    </Suspense>
  )
}
