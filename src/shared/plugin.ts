export const PLUGIN_PACKAGE = 'dsh-companion-plugin'

/** In our home: the last settings that the service published for the plugin. */
export const PLUGIN_SETTINGS_FILE = 'plugin-settings.json'

export const modes = ['describe', 'route', 'tool', 'off'] as const
export type Mode = (typeof modes)[number]

/** The name under which dsh knows our providers as a model. */
export const VISION_ROUTE = { provider: 'dsh-companion', model: 'vision' }
