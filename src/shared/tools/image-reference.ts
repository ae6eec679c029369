export type ReferenceKind = 'id' | 'url' | 'data' | 'path'

/** How image files begin in base64: PNG, JPEG, GIF, WebP, BMP, TIFF twice, ICO, HEIC and AVIF, SVG twice. */
const BASE64_START = /^(iVBORw0KGg|\/9j\/|R0lGOD|UklGR|Qk[0-3]|SUkq|TU0A|AAAB|AAAA|PHN2Z|PD94bW)[\w+/\r\n-]{32}/
const LONGEST_PATH = 4096

/** What a tool's image argument is. Only a host may open a `path`; the service takes the rest. */
export function referenceKind(reference: string): ReferenceKind {
  if (/^[0-9a-f]{8,64}$/.test(reference)) return 'id'
  if (/^https?:\/\//i.test(reference)) return 'url'
  if (/^data:/i.test(reference) || reference.length > LONGEST_PATH) return 'data'
  return BASE64_START.test(reference) && !reference.includes('.') ? 'data' : 'path'
}
