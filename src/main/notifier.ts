import { Notification } from 'electron'

/** A notification that nothing holds is collected, and its click is lost. */
const showing = new Set<Notification>()

export function notify(title: string, body: string, onClick?: () => void): void {
  if (!Notification.isSupported()) return
  const notification = new Notification({ title, body, silent: true })
  showing.add(notification)
  notification.on('close', () => showing.delete(notification))
  if (onClick) notification.on('click', onClick)
  notification.show()
}
