import { ImageOff } from 'lucide-react'
import { useCallback, type ComponentProps, type ReactNode } from 'react'
import { usePicture } from '../data/pictures.ts'

export function BlobImage({ blob, alt, ...rest }: { blob: Blob } & ComponentProps<'img'>): ReactNode {
  const show = useCallback(
    (image: HTMLImageElement) => {
      const url = URL.createObjectURL(blob)
      image.src = url
      return () => URL.revokeObjectURL(url)
    },
    [blob],
  )
  return <img ref={show} alt={alt} draggable={false} {...rest} />
}

export function Thumbnail({ id }: { id: string }): ReactNode {
  const { data: blob, error } = usePicture(id, 'thumbnail')
  if (blob) return <BlobImage className="thumbnail" blob={blob} alt="" />
  return <span className="thumbnail">{error && <ImageOff />}</span>
}
