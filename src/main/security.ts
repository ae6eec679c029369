import { app, ipcMain, session, shell } from 'electron'
import { channelOf, type DesktopCalls, type DesktopPreferences } from '../shared/desktop.ts'
import { APP_URL } from './app-protocol.ts'

const PERMISSIONS = new Set(['clipboard-read', 'clipboard-sanitized-write'])

/** No page may go anywhere, open anything or use a device. Web links open in the user's browser. */
export function confinePages(): void {
  const { defaultSession } = session
  defaultSession.setPermissionRequestHandler((_, permission, answer) => answer(PERMISSIONS.has(permission)))
  defaultSession.setPermissionCheckHandler((_, permission) => PERMISSIONS.has(permission))
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerLanguages([])
  defaultSession.setSpellCheckerEnabled(false)
  app.on('web-contents-created', (_, contents) => {
    contents.on('will-frame-navigate', (event) => event.url !== contents.getURL() && event.preventDefault())
    contents.setWindowOpenHandler(({ url }) => {
      if (/^https?:\/\//.test(url)) shell.openExternal(url).catch(console.error)
      return { action: 'deny' }
    })
  })
}

/** Answers the preload's calls, from our own page's top frame only. */
export function handleCalls(calls: DesktopCalls): void {
  for (const name of Object.keys(calls) as (keyof DesktopCalls)[]) {
    ipcMain.handle(channelOf(name), ({ sender, senderFrame }, input: Partial<DesktopPreferences>) => {
      if (senderFrame !== sender.mainFrame || !senderFrame.url.startsWith(APP_URL)) throw new Error('Refused.')
      return calls[name](input)
    })
  }
}
