import { desktop } from '../host/index.ts'
import { addImages } from '../read/intake.ts'
import { navigate } from './route.ts'

export const mainPages = ['read', 'history', 'providers', 'dsh', 'settings'] as const

/** Obeys the tray and the keyboard. A browser keeps these keys for its tabs. */
export function followCommands(): void {
  if (!desktop) return
  desktop.onCommand((command) => {
    if (command.type === 'page') navigate(command.page)
    else if (command.type === 'entry') navigate('history', command.id)
    else addImages(command.files.map(({ name, bytes }) => new File([bytes], name)))
  })

  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing) return
    const isFree =
      !document.querySelector('dialog[open]') && !document.activeElement?.matches('input, textarea, .canvas')
    if (event.key === 'Escape' && isFree) void desktop?.hideWindow()
    if (event.altKey || !(event.metaKey || event.ctrlKey)) return
    const page = event.key === ',' ? 'settings' : mainPages[Number(event.key) - 1]
    if (page) navigate(page)
  })
}
