export const HYPER_PACKAGE = 'dsh-companion-hyper-plugin'

/** On which the plugin's browser half calls its host half. */
export const HYPER_CHANNEL = '/dsh-companion-hyper'

/** `dsh` leaves the look to dsh's own setting. */
export const hyperThemes = ['hyper-ink', 'hyper-paper', 'dsh'] as const
export type HyperTheme = (typeof hyperThemes)[number]
