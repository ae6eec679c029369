export const dshMethods = {}
