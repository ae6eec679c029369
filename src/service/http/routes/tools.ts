import { toolMethods } from '../../../shared/api/tools.ts'
import { tools } from '../../../shared/tools/catalog.ts'
import type { Service } from '../../compose.ts'
import { callTool } from '../../tools/index.ts'
import type { Router } from '../router.ts'

export function registerToolRoutes(router: Router, service: Service): void {
  router.add(toolMethods, {
    'tools.list': () => tools,
    'tools.call': ({ name, arguments: given }, call) => callTool(service, name, given, call),
  })
}
