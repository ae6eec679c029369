import { Ellipsis, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { useRef, type ReactNode } from 'react'
import { IconButton } from './button.tsx'

interface MenuItem {
  icon: LucideIcon
  label: string
  danger?: boolean
  onSelect: () => void
}

export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }): ReactNode {
  const chosen = useRef<MenuItem>(undefined)
  // Runs once the trigger has the focus again, so that a dialog returns it there.
  const runChosen = (): void => {
    const item = chosen.current
    chosen.current = undefined
    if (item) queueMicrotask(item.onSelect)
  }
  return (
    // A modal menu would inject a style element, which the CSP forbids.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <IconButton icon={Ellipsis} label={label} />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} onCloseAutoFocus={runChosen}>
          {items
            .filter((item) => item !== false)
            .map((item) => (
              <DropdownMenu.Item
                key={item.label}
                className={item.danger ? 'row danger' : 'row'}
                onSelect={() => (chosen.current = item)}
              >
                <item.icon />
                {item.label}
              </DropdownMenu.Item>
            ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
