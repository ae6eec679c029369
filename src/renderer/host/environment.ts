import type { DesktopBridge } from '../../shared/desktop.ts'
import { openBrowserSession, type Send } from './browser-session.ts'

/** Absent in a browser. */
export const desktop = (window as { desktop?: DesktopBridge }).desktop

/** In the tray app, the main process adds the token. */
export const send: Send = desktop ? (path, init) => fetch(path, init) : openBrowserSession(takeLink())

/** A spent link has no place in the address bar or the browser's history. */
function takeLink(): string | null {
  const link = new URLSearchParams(location.search).get('link')
  history.replaceState(null, '', location.pathname + location.hash)
  return link
}
