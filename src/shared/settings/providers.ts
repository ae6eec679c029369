export const providerSettings = {}
