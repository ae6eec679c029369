import './stage.css'
import { useRef, useState, type CSSProperties, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react'
import type { Box } from '../../shared/api/images.ts'
import { BlobImage } from '../ui/picture.tsx'

/** Shorter drags, in screen pixels, are clicks. */
const MIN_DRAG = 4
/** A taller picture scrolls, since it would fit only as a sliver. */
const TALL_RATIO = 2.5
const KEY_STEPS = 50
const arrows: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
}

type Point = Pick<Box, 'x' | 'y'>

interface StageProps {
  blob: Blob
  /** Of the original, in whose pixels all boxes are. */
  size: Pick<Box, 'width' | 'height'>
  /** Fills the width and scrolls, where it would otherwise fit the whole picture. */
  enlarged: boolean
  label: string
  /** The box that the arrow keys move, and resize with Shift. */
  active?: Box
  onDraw: (box: Box, by: 'pointer' | 'keyboard') => void
  onAdjust: (box: Box) => void
  onClear?: () => void
  /** SVG shapes to lay over the picture. */
  children: ReactNode
}

const clamp = (value: number, min: number, max: number): number => Math.round(Math.min(Math.max(value, min), max))

/** A picture on which boxes are drawn, by pointer or by keyboard. */
export function Stage({
  blob,
  size,
  enlarged,
  label,
  active,
  onDraw,
  onAdjust,
  onClear,
  children,
}: StageProps): ReactNode {
  const { width, height } = size
  const start = useRef<Point>(undefined)
  const [draft, setDraft] = useState<Box>()

  const pointOf = ({ clientX, clientY, currentTarget }: PointerEvent): Point => {
    const frame = currentTarget.getBoundingClientRect()
    const x = clamp(((clientX - frame.left) / frame.width) * width, 0, width)
    return { x, y: clamp(((clientY - frame.top) / frame.height) * height, 0, height) }
  }
  const boxTo = (event: PointerEvent, from: Point): Box | undefined => {
    const to = pointOf(event)
    const [across, down] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)]
    const isDrag = Math.max(across, down) >= (MIN_DRAG * width) / event.currentTarget.clientWidth
    if (!isDrag || across === 0 || down === 0) return undefined
    return { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width: across, height: down }
  }
  const endDrag = (): void => {
    start.current = undefined
    setDraft(undefined)
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const arrow = arrows[event.key]
    if (event.key === 'Escape') onClear?.()
    if (!arrow || !active) return
    event.preventDefault()
    const [dx, dy] = [arrow[0] * Math.ceil(width / KEY_STEPS), arrow[1] * Math.ceil(height / KEY_STEPS)]
    const { x, y, width: across, height: down } = active
    onAdjust(
      event.shiftKey
        ? { x, y, width: clamp(across + dx, 1, width - x), height: clamp(down + dy, 1, height - y) }
        : { ...active, x: clamp(x + dx, 0, width - across), y: clamp(y + dy, 0, height - down) },
    )
  }
  const middle = {
    x: Math.floor(width / 4),
    y: Math.floor(height / 4),
    width: Math.ceil(width / 2),
    height: Math.ceil(height / 2),
  }
  return (
    <div className="stage" data-enlarged={enlarged || undefined} data-tall={height > TALL_RATIO * width || undefined}>
      <button
        type="button"
        className="canvas"
        style={{ '--ratio': width / height } as CSSProperties}
        aria-label={label}
        onPointerDown={(event) => {
          if (event.button !== 0) return
          event.currentTarget.setPointerCapture(event.pointerId)
          start.current = pointOf(event)
        }}
        onPointerMove={(event) => start.current && setDraft(boxTo(event, start.current))}
        onPointerUp={(event) => {
          if (!start.current) return
          const box = boxTo(event, start.current)
          endDrag()
          if (box) onDraw(box, 'pointer')
          else onClear?.()
        }}
        onPointerCancel={endDrag}
        onClick={(event) => event.detail === 0 && onDraw(middle, 'keyboard')}
        onKeyDown={onKeyDown}
      >
        <BlobImage blob={blob} alt="" />
        <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden>
          {children}
          {draft && <rect className="region" {...draft} />}
        </svg>
      </button>
    </div>
  )
}

/** Dims all of a picture but one region. */
export function Spotlight({ size, region }: Pick<StageProps, 'size'> & { region: Box }): ReactNode {
  const outline = ({ x, y, width, height }: Box): string => `M${x} ${y}h${width}v${height}h${-width}z`
  return (
    <>
      <path className="outside" d={outline({ ...size, x: 0, y: 0 }) + outline(region)} />
      <rect className="region" {...region} />
    </>
  )
}
