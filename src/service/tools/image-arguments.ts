import { unescape } from 'node:querystring'
import { CompanionError } from '../../shared/errors.ts'
import { assertImageCount } from '../../shared/limits.ts'
import { referenceKind } from '../../shared/tools/image-reference.ts'
import type { ToolArguments } from '../../shared/tools/run.ts'
import type { Service } from '../compose.ts'
import type { Call } from '../core/index.ts'

/** Replaces each image that the arguments name by its id in the store. */
export async function storeImageArguments(
  service: Service,
  parameters: string[],
  given: ToolArguments,
  call: Call,
): Promise<ToolArguments> {
  const resolved = { ...given }
  for (const parameter of parameters) {
    const value = given[parameter] as string | string[]
    const references = [value].flat()
    assertImageCount(references.length)
    const ids = await Promise.all(references.map((reference) => store(service, reference.trim(), call)))
    resolved[parameter] = Array.isArray(value) ? ids : ids[0]
  }
  return resolved
}

async function store({ images, pixels }: Service, reference: string, call: Call): Promise<string> {
  switch (referenceKind(reference)) {
    case 'id':
      return reference
    case 'url':
      return (await pixels.fetch({ url: reference }, call)).id
    case 'data':
      return (await images.put({ name: 'Inline image', data: decodeInline(reference) }, { signal: call.signal })).id
    case 'path':
      throw new CompanionError(
        'forbidden',
        'The service opens no paths. Send the file to POST /v1/images and give its id.',
      )
  }
}

function decodeInline(reference: string): Uint8Array {
  const [header = ''] = /^data:[^,]*,/i.exec(reference) ?? []
  const body = reference.slice(header.length)
  return header === '' || /;base64,$/i.test(header) ? Buffer.from(body, 'base64') : Buffer.from(unescape(body))
}
