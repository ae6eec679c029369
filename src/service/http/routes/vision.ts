import { visionMethods } from '../../../shared/api/vision.ts'
import type { Service } from '../../compose.ts'
import type { Router } from '../router.ts'

export function registerVisionRoutes(router: Router, { vision }: Service): void {
  router.add(visionMethods, {
    'vision.describe': vision.describe,
    'vision.chat': vision.chat,
    'vision.ocr': vision.readText,
    'vision.anticipate': vision.anticipate,
    'vision.readInConversation': vision.readInConversation,
  })
}
