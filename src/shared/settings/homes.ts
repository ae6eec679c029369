export const homeSettings = {}
