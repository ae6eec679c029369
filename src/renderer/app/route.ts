import { useSyncExternalStore } from 'react'
import { pages, type Page } from '../../shared/desktop.ts'

interface Route {
  /** Absent until the user or a host has chosen one. */
  page?: Page
  /** A history entry's id, or a tab of the dsh page. */
  detail?: string
}

export function hrefOf(page: Page, detail?: string | number): string {
  return detail === undefined ? `#/${page}` : `#/${page}/${detail}`
}

export function navigate(page: Page, detail?: string | number): void {
  location.hash = hrefOf(page, detail)
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

export function routeOf(hash: string): Route {
  const [, page, detail] = hash.split('/')
  return { page: pages.find((known) => known === page), detail }
}

export function useRoute(): Route {
  return routeOf(useSyncExternalStore(subscribe, () => location.hash))
}
