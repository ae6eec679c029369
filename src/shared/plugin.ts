/** In our home: the last settings that the service published for the plugin. */
export const PLUGIN_SETTINGS_FILE = 'plugin-settings.json'
