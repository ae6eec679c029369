import { pluginMethods } from '../../../shared/api/plugin.ts'
import type { Service } from '../../compose.ts'
import { storeImageArguments } from '../../tools/image-arguments.ts'
import type { Router } from '../router.ts'

export function registerPluginRoutes(router: Router, service: Service): void {
  const { links, images, engine } = service
  router.add(pluginMethods, {
    'plugin.list': () => links.reports,
    'plugin.conversations': (_, { signal }) => links.conversations(signal),
    'plugin.sendImage': async ({ link, conversation, image }, { signal }) => {
      await links.addImage(link, conversation, images.info(image), signal)
      return null
    },
    'plugin.link': ({ link, report }, call) => links.hold(link, report, call).then(() => null),
    'plugin.report': ({ link, report }) => {
      links.update(link, report)
      return null
    },
    'plugin.resolveImage': async (given, call) => {
      const { reference } = await storeImageArguments(service, ['reference'], given, call)
      return images.info(reference as string)
    },
    'plugin.fitImage': async ({ image, ...limits }, { signal }) => {
      const { data, mediaType } = await engine.render(await images.open(image), { minSide: 1, ...limits }, signal)
      return { data: Buffer.from(data).toString('base64'), mediaType }
    },
    'plugin.answer': (answer) => {
      links.answer(answer)
      return null
    },
  })
}
