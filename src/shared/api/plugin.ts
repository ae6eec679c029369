export const pluginMethods = {}
