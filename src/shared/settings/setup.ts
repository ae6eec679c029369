export const setupSettings = {}
