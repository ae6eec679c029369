import { EyeOff, ImagePlus } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { Empty } from '../ui/states.tsx'
import { addImages } from './intake.ts'
import type { Source } from './session.ts'

const isWebAddress = (text: string): boolean => /^https?:\/\/\S+$/i.test(text)
const mayHoldImage = (data: DataTransfer | null): boolean =>
  data?.types.some((type) => type === 'Files' || type === 'text/uri-list') ?? false

function droppedSources(data: DataTransfer): Source[] {
  if (data.files.length > 0) return [...data.files]
  // A picture inside a link is dragged as that link; only the markup names the picture.
  const markup = new DOMParser().parseFromString(data.getData('text/html'), 'text/html')
  const addresses = [
    markup.querySelector('img')?.getAttribute('src') ?? '',
    ...data.getData('text/uri-list').split(/\s+/),
  ]
  const inline = /^data:image\/[^,]*;base64,([\w+/=]+)$/.exec(addresses[0]!)?.[1]
  if (inline) return [new File([Uint8Array.from(atob(inline), (char) => char.charCodeAt(0))], 'image')]
  const url = addresses.find(isWebAddress)
  return url ? [{ url }] : []
}

function pastedSources({ clipboardData: data, target }: ClipboardEvent): Source[] {
  const text = data?.getData('text/plain').trim() ?? ''
  if (!data || (text && target instanceof Element && target.matches('input, textarea'))) return []
  if (data.files.length > 0) return [...data.files]
  // Elsewhere, a pasted address is more likely meant for a form.
  return location.hash === '#/read' && isWebAddress(text) ? [{ url: text, typedByUser: true }] : []
}

/** Makes the whole window take images, on every page. */
export function DropTarget(): ReactNode {
  const { t } = useTranslation()
  const [hover, setHover] = useState<'read' | 'review'>()
  useEffect(() => {
    const controller = new AbortController()
    const on = <Type extends keyof WindowEventMap>(type: Type, handle: (event: WindowEventMap[Type]) => void): void =>
      addEventListener(type, handle, { signal: controller.signal })
    let depth = 0
    // One of our own links, once dragged, would look like a picture from the web.
    on('dragstart', (event) => event.target instanceof HTMLAnchorElement && event.preventDefault())
    on('dragenter', () => depth++)
    on('dragleave', () => --depth === 0 && setHover(undefined))
    on('dragover', (event) => {
      if (!mayHoldImage(event.dataTransfer)) return
      event.preventDefault()
      setHover(event.shiftKey ? 'review' : 'read')
    })
    on('drop', (event) => {
      depth = 0
      setHover(undefined)
      if (!mayHoldImage(event.dataTransfer)) return
      event.preventDefault()
      addImages(droppedSources(event.dataTransfer!), { review: event.shiftKey })
    })
    on('paste', (event) => {
      const sources = pastedSources(event)
      if (sources.length > 0) event.preventDefault()
      addImages(sources)
    })
    return () => controller.abort()
  }, [])
  return (
    hover && (
      <div className="drop-veil">
        <Empty
          icon={hover === 'review' ? EyeOff : ImagePlus}
          tone="accent"
          title={t(hover === 'review' ? 'read.releaseToReview' : 'read.release')}
          text={t('read.shiftHint')}
        />
      </div>
    )
  )
}
