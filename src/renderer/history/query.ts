import { keepPreviousData, type QueryKey, type UseInfiniteQueryOptions } from '@tanstack/react-query'
import type { HistoryEntry, HistoryPage } from '../../shared/api/history.ts'
import { call } from '../host/index.ts'

const PAGE_SIZE = 100
/** Long enough for a list that was fetched ahead to be drawn. */
const KEPT_MS = 1000

type HistoryQuery = UseInfiniteQueryOptions<HistoryPage, Error, HistoryEntry[], QueryKey, number | undefined>

export function historyQuery(query: string): HistoryQuery {
  return {
    queryKey: ['history.list', query],
    queryFn: ({ pageParam: before, signal }) => call('history.list', { query, before, limit: PAGE_SIZE }, { signal }),
    initialPageParam: undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ entries }) => entries),
    placeholderData: keepPreviousData,
    gcTime: KEPT_MS,
  }
}
