export const providerMethods = {}
