export const windowSettings = {}
