import { useQuery } from '@tanstack/react-query'
import { X } from 'lucide-react'
import { useState, type KeyboardEvent, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { DesktopBridge, DesktopPreferences } from '../../shared/desktop.ts'
import { queryClient, useAction } from '../data/queries.ts'
import { Button, IconButton } from '../ui/button.tsx'
import { SwitchRow } from '../ui/controls.tsx'
import { isMac } from '../ui/format.ts'
import { Row } from '../ui/layout.tsx'
import { Badge } from '../ui/states.tsx'

const queryKey = ['desktop']
const keyNames: Record<string, string> = isMac
  ? { CommandOrControl: '⌘', Command: '⌘', Control: '⌃', Alt: '⌥', Shift: '⇧' }
  : { CommandOrControl: 'Ctrl', Control: 'Ctrl' }

/** The Electron accelerator for a key press, if it would make a sound global shortcut. */
function acceleratorOf({ code, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent): string | undefined {
  const key = /^(?:Key|Digit|Arrow)?([A-Z\d]|F\d+|Space|Up|Down|Left|Right)$/.exec(code)?.[1]
  // Ctrl+V or Shift+A would be taken from every other app.
  if (!key || !(altKey || [ctrlKey, metaKey, shiftKey].filter(Boolean).length > 1)) return undefined
  const parts = [metaKey && (isMac ? 'Command' : 'Super'), ctrlKey && 'Control', altKey && 'Alt', shiftKey && 'Shift']
  return [...parts.filter(Boolean), key].join('+')
}

export function DesktopRows({ bridge }: { bridge: DesktopBridge }): ReactNode {
  const { t } = useTranslation()
  const [recording, setRecording] = useState(false)
  const { data: state } = useQuery({ queryKey, queryFn: () => bridge.getPreferences() })
  const { mutate: set } = useAction(async (change: Partial<DesktopPreferences>) => {
    queryClient.setQueryData(queryKey, await bridge.setPreferences(change))
  })
  if (!state) return null
  const record = (event: KeyboardEvent): void => {
    if (!recording || event.key === 'Tab') return
    event.preventDefault()
    const shortcut = acceleratorOf(event)
    if (shortcut) set({ shortcut })
    if (shortcut || event.key === 'Escape') setRecording(false)
  }
  const keys = state.shortcut.split('+').map((name) => keyNames[name] ?? name)
  return (
    <>
      <Row
        title={t('settings.shortcut')}
        hint={
          recording
            ? t('settings.shortcutRule', { example: isMac ? '⌘ ⌥ R' : 'Ctrl + Alt + R' })
            : t('settings.shortcutHint')
        }
      >
        {state.shortcut && !state.shortcutActive && <Badge tone="warn">{t('settings.shortcutTaken')}</Badge>}
        <Button
          title={t('settings.shortcutSet')}
          onClick={() => setRecording(true)}
          onKeyDown={record}
          onBlur={() => setRecording(false)}
        >
          {recording ? t('settings.shortcutPress') : keys.join(isMac ? ' ' : ' + ') || t('settings.shortcutSet')}
        </Button>
        {state.shortcut && (
          <IconButton icon={X} label={t('settings.shortcutClear')} onClick={() => set({ shortcut: '' })} />
        )}
      </Row>
      <SwitchRow label={t('settings.keepOnTop')} value={state.keepOnTop} onChange={(keepOnTop) => set({ keepOnTop })} />
      <SwitchRow
        label={t('settings.notifications')}
        hint={t('settings.notificationsHint')}
        value={state.notifications}
        onChange={(notifications) => set({ notifications })}
      />
    </>
  )
}
