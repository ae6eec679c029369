export const setupMethods = {}
