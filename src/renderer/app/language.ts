import i18next from 'i18next'
import { initReactI18next } from 'react-i18next'
import { textsIn, type WindowTexts } from '../../shared/locales/window/index.ts'
import type { Language, Settings } from '../../shared/settings/index.ts'

declare module 'i18next' {
  interface CustomTypeOptions {
    resources: { translation: WindowTexts }
  }
}

export const systemLanguage: Language = navigator.language.startsWith('zh') ? 'zh-CN' : 'en'

export function startTranslation(): void {
  i18next.on('languageChanged', (language) => (document.documentElement.lang = language))
  void i18next.use(initReactI18next).init({
    lng: systemLanguage,
    resources: { en: { translation: textsIn('en') }, 'zh-CN': { translation: textsIn('zh-CN') } },
    initAsync: false,
    // React escapes.
    interpolation: { escapeValue: false },
  })
}

/** A change draws every text again, so the language that is shown already is left alone. */
export function showLanguage(setting: Settings['language']): void {
  const language = setting === 'auto' ? systemLanguage : setting
  if (language !== i18next.language) void i18next.changeLanguage(language)
}
