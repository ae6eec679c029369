// What the window and its two hosts, the tray app and the browser, agree on.
import type { ErrorBody } from './errors.ts'

/** Each is the hash route `#/<page>`. */
export const pages = ['read', 'history', 'providers', 'dsh', 'settings', 'setup'] as const
export type Page = (typeof pages)[number]

/** Sent with the window's files by both hosts. */
export const WINDOW_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    "img-src 'self' blob: data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
}

/** Where a page in a browser trades its one-time link, or its token, for a session. */
export const SESSION_PATH = '/session'

/** A page's token is the HMAC-SHA-256 of `run` under `key`, in hex. `run` is public and changes with each start. */
export interface BrowserSession {
  key: string
  run: string
}

export interface HandedFile {
  name: string
  bytes: Uint8Array<ArrayBuffer>
}

/** What a host asks the window to show. */
export type WindowCommand =
  | { type: 'page'; page: Page }
  | { type: 'entry'; id: number }
  /** Images from the clipboard, or dropped on the tray icon. */
  | { type: 'read'; files: HandedFile[] }

export interface DesktopPreferences {
  /** An Electron accelerator that reads the clipboard image; empty for none. */
  shortcut: string
  keepOnTop: boolean
  notifications: boolean
}

export interface DesktopState extends DesktopPreferences {
  /** False when the system or another app holds the shortcut. */
  shortcutActive: boolean
}

/** Every IPC call from the window. A thrown error would lose its code on the way, so failures are values. */
export interface DesktopCalls {
  getPreferences: () => Promise<DesktopState>
  setPreferences: (change: Partial<DesktopPreferences>) => Promise<DesktopState>
  /** Starts the service after `dsh-companion stop`, or after crashes that the app gave up on. */
  startService: () => Promise<{ error?: ErrorBody }>
  hideWindow: () => Promise<void>
}

/** `window.desktop`, which the preload adds. */
export interface DesktopBridge extends DesktopCalls {
  platform: string
  /** Commands that came before the first listener are delivered to it. Returns the undo. */
  onCommand: (listener: (command: WindowCommand) => void) => () => void
}

export const COMMAND_CHANNEL = 'desktop:command'
export const channelOf = (call: keyof DesktopCalls): string => `desktop:${call}`

/** Starts the tray app with no window. */
export const HIDDEN_FLAG = '--hidden'

/** Windows shows notifications only when the app and its installer use the same id. */
export const APP_ID = 'app.dsh-companion'
