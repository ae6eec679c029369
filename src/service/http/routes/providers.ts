import { providerMethods } from '../../../shared/api/providers.ts'
import type { Service } from '../../compose.ts'
import { listPresets } from '../../providers/provider.ts'
import { findLocalServers, modelsOf, quotaOf, testProvider } from '../../providers/setup/inquire.ts'
import { orderProviders, removeKey, removeProvider } from '../../providers/setup/manage.ts'
import type { Router } from '../router.ts'

export function registerProviderRoutes(router: Router, { core, providers, secrets, images }: Service): void {
  const { parts } = providers
  router.add(providerMethods, {
    'providers.presets': () => listPresets(core.settings.current),
    'providers.list': providers.list,
    'providers.save': providers.save,
    'providers.test': ({ id }, call) => testProvider(parts, id, call),
    'providers.setKey': providers.setKey,
    'providers.removeKey': ({ id, key }) => removeKey(parts, id, key),
    'providers.order': ({ ids }) => orderProviders(parts, ids),
    'providers.remove': ({ id }) => removeProvider(parts, id),
    'providers.models': (draft, call) => modelsOf(parts, draft, call),
    'providers.quota': ({ id }, call) => quotaOf(parts, id, call),
    'providers.findLocal': (_, call) => findLocalServers(parts, call),
    'providers.keychain': async () => ({ state: await secrets.state() }),
    'providers.setSystemProxy': (rules) => {
      providers.network.systemProxy = rules
      return null
    },
    'providers.converse': (conversation, call) => providers.converse(conversation, call, images),
  })
}
