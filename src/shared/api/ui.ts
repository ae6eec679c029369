export const uiMethods = {}
