import type { MenuItemConstructorOptions as Item } from 'electron'
import type { HistoryEntry } from '../shared/api/history.ts'
import type { Notice } from '../shared/api/service.ts'
import type { Page, WindowCommand } from '../shared/desktop.ts'
import { noticeTitle, type DesktopText } from '../shared/locales/desktop/index.ts'
import type { Overview } from './overview.ts'

export interface Actions {
  show: (command?: WindowCommand) => void
  readClipboard: () => void
  setLocalOnly: (on: boolean) => void
  startService: () => void
  quit: () => void
}

const LABEL_LENGTH = 48
const separator: Item = { type: 'separator' }

export function commandFor({ code }: Notice): WindowCommand {
  const page: Page = code === 'dsh_problem' ? 'dsh' : code === 'data_set_aside' ? 'settings' : 'providers'
  return { type: 'page', page }
}

/** One short line. A lone & would mark a menu's access key. */
function plainLabel(text: string): string {
  const letters = Array.from(text.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim())
  const line = letters.slice(0, LABEL_LENGTH).join('') + (letters.length > LABEL_LENGTH ? '…' : '')
  return line.replaceAll('&', '&&')
}

function entryLabel({ text, prompt, kind, images }: HistoryEntry): string {
  return plainLabel((kind === 'search' ? prompt : text.replace(/^[#*>\s]+/, '')) || images[0]?.name || '…')
}

export function trayMenu(
  text: DesktopText,
  overview: Overview,
  shortcut: string | undefined,
  actions: Actions,
): Item[] {
  const { running, state } = overview
  const showPage = (page: Page) => () => actions.show({ type: 'page', page })
  const recent = overview.recent.map<Item>((entry) => ({
    id: `entry-${entry.id}`,
    label: entryLabel(entry),
    click: () => actions.show({ type: 'entry', id: entry.id }),
  }))
  return [
    { id: 'state', label: text.state[state], enabled: false },
    ...overview.notices.map<Item>((notice) => ({
      label: plainLabel(noticeTitle(text, notice)),
      click: () => actions.show(commandFor(notice)),
    })),
    { id: 'start', label: text.startService, visible: !running && state !== 'working', click: actions.startService },
    separator,
    { id: 'open', label: text.open, click: () => actions.show() },
    {
      id: 'clipboard',
      label: text.readClipboard,
      // GTK cannot show one in a tray menu.
      accelerator: process.platform === 'linux' ? undefined : shortcut,
      registerAccelerator: false,
      click: actions.readClipboard,
    },
    {
      id: 'recent',
      label: text.recent,
      enabled: running,
      submenu:
        recent.length > 0
          ? [...recent, separator, { label: text.allHistory, click: showPage('history') }]
          : [{ label: text.noRecent, enabled: false }],
    },
    separator,
    {
      id: 'localOnly',
      type: 'checkbox',
      label: text.localOnly,
      enabled: running,
      checked: overview.settings?.localOnly ?? false,
      click: ({ checked }) => actions.setLocalOnly(checked),
    },
    { id: 'settings', label: text.settings, click: showPage('settings') },
    separator,
    { id: 'quit', label: text.quit, click: actions.quit },
  ]
}

export function editMenu(text: DesktopText): Item[] {
  return (['undo', 'redo', 'cut', 'copy', 'paste', 'selectAll'] as const).map((role) => ({ role, label: text[role] }))
}

/** macOS needs it for copy and paste; elsewhere it is hidden, and gives Ctrl+Q to desktops with no tray. */
export function windowMenu(text: DesktopText, actions: Actions): Item[] {
  return [
    {
      label: text.file,
      submenu: [
        {
          label: text.settings,
          accelerator: 'CmdOrCtrl+,',
          click: () => actions.show({ type: 'page', page: 'settings' }),
        },
        { role: 'close', label: text.close },
        { role: 'minimize', label: text.minimize },
        ...(process.platform === 'darwin' ? [{ role: 'hide', label: text.hide } as const] : []),
        separator,
        { label: text.quit, accelerator: 'CmdOrCtrl+Q', click: actions.quit },
      ],
    },
    { label: text.edit, submenu: editMenu(text) },
    {
      label: text.view,
      submenu: (['zoomIn', 'zoomOut', 'resetZoom'] as const).map((role) => ({ role, label: text[role] })),
    },
  ]
}
