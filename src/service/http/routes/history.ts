import { historyMethods } from '../../../shared/api/history.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerHistoryRoutes(router: Router, { history }: Service): void {
  router.add(historyMethods, {
    'history.list': (query) => history.list(query),
    'history.get': ({ id }) => history.get(id),
    'history.delete': ({ id }) => history.delete(id).then(() => null),
    'history.clear': () => history.clear().then(() => null),
    'history.usage': ({ days }) => history.usage(days),
  })
}
