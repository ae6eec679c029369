import { sentence } from '../inputs.ts'
import { both, measure, printTable } from '../measure.ts'
import type { World } from '../world.ts'

export async function searchSuite({ app, mcp, mmx, random, servicePid }: World): Promise<void> {
  const pids = [servicePid()]
  const query = (): string => sentence(random, 8)
  const timings = [
    await measure(() => app.client.call('search.query', { query: query() }), { pids, self: true, runs: 51 }),
    await measure(() => app.ok(['search', query()]), { pids }),
    await measure(() => mcp.call('web_search', { query: query() }), { pids: [...pids, mcp.pid], runs: 51 }),
    await measure(() => mmx(['search', 'query', `--q=${query()}`])),
  ]
  printTable('Search, uncached', ['Socket', 'CLI', 'MCP', 'mmx'], [timings.map(both)])
}
