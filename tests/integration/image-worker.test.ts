import { readdirSync, readFileSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { createCompanion } from '../support/companion.ts'
import { drawing } from '../support/drawing.ts'

const companion = createCompanion()
const { client } = companion
beforeAll(() => companion.start())
afterAll(() => companion.close())

/** Small, and takes minutes to draw. */
const endlessSvg = Buffer.from(
  `<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="3000"><filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="9"/></filter>${'<rect width="3000" height="3000" filter="url(#f)"/>'.repeat(300)}</svg>`,
)

/** The image workers of this test's own service. */
async function workers() {
  const { pid } = await client.call('service.status', {})
  const children = readdirSync(`/proc/${pid}/task`).flatMap(
    (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
  )
  return children.filter((child) => readFileSync(`/proc/${child}/cmdline`, 'utf8').includes('image-worker')).map(Number)
}
const isBusy = (pid) =>
  readdirSync(`/proc/${pid}/task`).some((task) =>
    /\(libvips.*\) R/.test(readFileSync(`/proc/${pid}/task/${task}/stat`, 'utf8')),
  )

describe.skipIf(process.platform !== 'linux')('a decoder that hangs or crashes (needs /proc)', () => {
  it('costs that one image, while the service and other images go on', async () => {
    const { id } = await client.putImage(endlessSvg, 'endless.svg')
    const [worker] = await workers()
    const outcome = client.call('pixels.colors', { image: id }).catch((error) => error)
    await expect.poll(() => isBusy(worker)).toBe(true)
    const other = await client.putImage(await drawing(9, 9, [], '#102030').png().toBuffer(), 'other.png')
    expect((await client.call('pixels.colors', { image: other.id })).dominant[0].hex).toBe('#102030')

    process.kill(worker, 'SIGKILL')
    expect(await outcome).toMatchObject({ code: 'worker_failed', message: expect.stringContaining('endless.svg') })
    expect((await client.call('pixels.crop', { image: other.id, zoom: 2 })).image.width).toBe(18)
  })
})
