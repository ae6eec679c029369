import type { Context, MiddlewareHandler } from 'hono'
import { imageTooLarge, MAX_IMAGE_BYTES } from '../../shared/limits.ts'
import type { ImageFile } from '../images/types.ts'
import { limitBody } from './limit-body.ts'

const nameOf = (c: Context): string => c.req.query('name')?.slice(0, 300) || 'The image'

export const limitUpload: MiddlewareHandler = limitBody(MAX_IMAGE_BYTES, (c) => imageTooLarge(nameOf(c)))

/** The file that a request carries as its body, with its name in the query. */
export async function readUpload(c: Context): Promise<ImageFile> {
  return { name: nameOf(c), data: new Uint8Array(await c.req.arrayBuffer()) }
}
