import { MessageSquare } from 'lucide-react'
import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import type { StoredImage } from '../../shared/api/images.ts'
import type { OpenConversation } from '../../shared/api/plugin.ts'
import { useAction, useApi } from '../data/queries.ts'
import { call } from '../host/index.ts'
import { Dialog } from '../ui/dialog.tsx'
import { baseName, formatMoment } from '../ui/format.ts'
import { Empty, ErrorNote, Loaded } from '../ui/states.tsx'
import { toast } from '../ui/toast.tsx'

export default function SendToDsh({ image, onClose }: { image: StoredImage; onClose: () => void }): ReactNode {
  const { t } = useTranslation()
  const conversations = useApi('plugin.conversations', {}, { gcTime: 0 })
  const send = useAction(
    async ({ link, id }: OpenConversation) => {
      await call('plugin.sendImage', { link, conversation: id, image: image.id })
      toast(t('read.send.done'))
      onClose()
    },
    { showsOwnError: true },
  )
  return (
    <Dialog title={t('read.send.action')} onClose={onClose}>
      <Loaded query={conversations}>
        {(open) =>
          open.length === 0 ? (
            <Empty icon={MessageSquare} title={t('read.send.none')} text={t('read.send.noneHint')} />
          ) : (
            <>
              <p className="muted">{t('read.send.hint')}</p>
              <div className="card">
                {open.map((conversation) => (
                  <button
                    key={`${conversation.link}/${conversation.id}`}
                    type="button"
                    className="card-row"
                    disabled={send.isPending}
                    onClick={() => send.mutate(conversation)}
                  >
                    <MessageSquare />
                    <span className="grow">
                      <span className="title truncate">{conversation.title || t('read.send.untitled')}</span>
                      <span className="hint truncate">
                        {[conversation.profile, conversation.folder ?? ''].filter(Boolean).map(baseName).join(' · ')}
                      </span>
                    </span>
                    <span className="hint">{formatMoment(conversation.updatedAt)}</span>
                  </button>
                ))}
              </div>
            </>
          )
        }
      </Loaded>
      <ErrorNote error={send.error} />
    </Dialog>
  )
}
