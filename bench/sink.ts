// A provider that answers at once, in a process of its own so that its work is counted for nobody.
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

const TEXT = 'An editor window with several panes of source code.'
const ok = { base_resp: { status_code: 0 } }
const hits = Array.from({ length: 10 }, (_, n) => ({
  title: `Hit ${n}`,
  link: `https://example.com/${n}`,
  snippet: TEXT,
}))
let received = 0

const server = createServer((request, response) => {
  if (request.url === '/received') {
    response.end(String(received))
    received = 0
    return
  }
  request.on('data', (chunk: Buffer) => (received += chunk.length))
  request.on('end', () => {
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify(request.url?.endsWith('/search') ? { organic: hits, ...ok } : { content: TEXT, ...ok }))
  })
})
server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port))
process.on('disconnect', () => process.exit())
