import {
  MutationCache,
  QueryClient,
  queryOptions,
  useMutation,
  useQuery,
  type Query,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
} from '@tanstack/react-query'
import type { Input, MethodName, Output } from '../../shared/api/index.ts'
import { call } from '../host/index.ts'
import { toastError } from '../ui/toast.tsx'

export const queryClient = new QueryClient({
  // The service is on this machine, so being offline stops nothing; and its events say when to fetch again.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  mutationCache: new MutationCache({
    onError: (error, _input, _context, { meta }) => {
      if (!meta?.showsOwnError) toastError(error)
    },
  }),
})

export function apiQuery<Name extends MethodName>(name: Name, input: Input<Name>): UseQueryOptions<Output<Name>> {
  return queryOptions<Output<Name>>({ queryKey: [name, input], queryFn: ({ signal }) => call(name, input, { signal }) })
}

export function useApi<Name extends MethodName>(
  name: Name,
  input: Input<Name>,
  options: { enabled?: boolean; staleTime?: number; gcTime?: number } = {},
): UseQueryResult<Output<Name>> {
  return useQuery({ ...apiQuery(name, input), ...options })
}

/** Something the user set off. A failure becomes a toast unless the caller shows it in place. */
export function useAction<Result, Argument = void>(
  run: (argument: Argument) => Promise<Result>,
  meta: { showsOwnError?: boolean } = {},
): UseMutationResult<Result, Error, Argument> {
  return useMutation({ mutationFn: run, meta })
}

/** Fetches again what is shown from the methods whose names start with any of `prefixes`. */
export async function refresh(...prefixes: string[]): Promise<void> {
  const predicate = ({ queryKey }: Query): boolean => prefixes.some((prefix) => String(queryKey[0]).startsWith(prefix))
  // A first fetch that is under way would otherwise stand, though it may be older than the change.
  await queryClient.cancelQueries({ predicate, type: 'active' })
  await queryClient.invalidateQueries({ predicate })
}
