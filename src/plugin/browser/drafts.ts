import { useEffect } from 'react'
import { contained, fillSlot, report } from './contain.tsx'
import { hostCaller, type PageScope } from './dsh-page.ts'

interface DockProps {
  sessionId?: string
  input?: { imageIds?: string[] }
}

const RECHECK_MS = 250

/** Tells the host half of each image that enters a draft, and of each that dsh lets go. */
export function watchDrafts(scope: PageScope<'slots' | 'connection' | 'conversation'>): void {
  const callHost = hostCaller(scope)
  const held = (ids: string[]): { id: string; file: File }[] => scope.conversation.draftImages?.(ids) ?? []
  /** By id: settles when the host has been told, so that a removal never overtakes it. */
  const announced = new Map<string, Promise<unknown>>()
  let timer: ReturnType<typeof setTimeout> | undefined

  // dsh lets go of a sent image only once it has admitted the message, and keeps one whose conversation is out of view.
  // It announces neither, so this looks again for as long as a draft has an image.
  const dropReleased = contained(() => {
    clearTimeout(timer)
    for (const [id, told] of announced) {
      if (held([id]).length > 0) continue
      announced.delete(id)
      told.then(() => callHost('removeDraft', { id })).catch(report)
    }
    if (announced.size > 0) timer = setTimeout(dropReleased, RECHECK_MS)
  })
  scope.effect(() => () => clearTimeout(timer))

  function announce(ids: string[], conversation: string | undefined): void {
    for (const { id, file } of held(ids.filter((id) => !announced.has(id)))) {
      const told = toBase64(file).then((data) => callHost('addDraft', { id, name: file.name, data, conversation }))
      announced.set(id, told.catch(report))
    }
    dropReleased()
  }

  fillSlot(
    scope,
    { name: 'conversation.input.dock', id: 'dsh-companion' },
    function Watcher({ input, sessionId }: DockProps) {
      const ids = input?.imageIds
      useEffect(() => announce(ids ?? [], sessionId), [ids, sessionId])
      return null
    },
  )
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve((reader.result as string).split(',', 2)[1] ?? '')
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}
