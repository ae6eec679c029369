import { searchMethods } from '../../../shared/api/search.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerSearchRoutes(router: Router, { search }: Service): void {
  router.add(searchMethods, { 'search.query': search.query })
}
