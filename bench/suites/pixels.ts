import { writeFileSync } from 'node:fs'
import { execa } from 'execa'
import which from 'which'
import { unseen, withDialog, type Input } from '../inputs.ts'
import { both, measure, printTable, round } from '../measure.ts'
import { descendants, resetPeakMemory, treePeakMb } from '../processes.ts'
import type { World } from '../world.ts'

export async function pixelSuite(world: World): Promise<void> {
  const { app, inputs, mcp } = world
  const rows: string[][] = []
  for (const input of [inputs.hd, inputs.uhd]) {
    // A service of its own for each size, so that the peak memory is that of this size.
    await world.restart()
    const pid = world.servicePid()
    const { file, bytes } = input
    const after = `${file}.after.png`
    const afterBytes = await withDialog(bytes)
    writeFileSync(after, afterBytes)
    const image = (await app.client.putImage(bytes, 'before')).id
    const afterId = (await app.client.putImage(afterBytes, 'after')).id
    const region = { x: 600, y: 500, width: 600, height: 400 }
    const tools = [
      [
        'Crop',
        'pixels.crop',
        { image, region },
        ['crop', file, '--region', '600,500,600,400'],
        'image_crop',
        { image: file, region: Object.values(region) },
      ],
      ['Colours', 'pixels.colors', { image }, ['colors', file], 'image_colors', { image: file }],
      [
        'Compare',
        'pixels.compare',
        { before: image, after: afterId },
        ['compare', file, after],
        'image_compare',
        { before: file, after },
      ],
    ] as const
    for (const [label, method, request, command, tool, given] of tools) {
      for (const member of [pid, ...descendants(pid)]) resetPeakMemory(member)
      const socket = await measure(() => app.client.call(method, request), { pids: [pid], self: true })
      const peak = treePeakMb(pid)
      const cli = await measure(() => app.ok(command), { pids: [pid] })
      const viaMcp = await measure(() => mcp.call(tool, given), { pids: [pid, mcp.pid] })
      rows.push([`${label}, ${input.label}`, both(socket), both(cli), both(viaMcp), round(peak)])
    }
  }
  printTable('Pixel tools', ['Tool', 'Socket', 'CLI', 'MCP', 'Peak MB, service and workers'], rows)
}

export async function ocrSuite({ app, inputs, mcp, servicePid }: World): Promise<void> {
  const pids = [servicePid()]
  const tesseract = await which('tesseract', { nothrow: true })
  const rows: string[][] = []
  const throughSocket = async (input: Input): Promise<unknown> =>
    app.client.call('vision.ocr', { image: (await app.client.putImage(unseen(input), 'page')).id })
  for (const input of [inputs.small, inputs.hd]) {
    const options = { pids, runs: 3, before: () => writeFileSync(input.file, unseen(input)) }
    const peer = (): Promise<unknown> =>
      execa(tesseract!, [input.file, '-', '-l', 'chi_sim+eng', '--psm', '6'], { env: { OMP_THREAD_LIMIT: '1' } })
    rows.push([
      input.label,
      both(await measure(() => throughSocket(input), { ...options, self: true })),
      both(await measure(() => app.ok(['ocr', input.file]), options)),
      both(
        await measure(() => mcp.call('image_read_text', { image: input.file }), {
          ...options,
          pids: [...pids, mcp.pid],
        }),
      ),
      tesseract ? both(await measure(peer, { runs: 3 })) : 'not installed',
      both(await measure(() => app.ok(['locate', input.file, 'request']), { pids, runs: 3 })),
    ])
  }
  printTable('OCR, uncached', ['Image', 'Socket', 'CLI', 'MCP', 'tesseract', 'Then `locate`, CLI'], rows)
}
