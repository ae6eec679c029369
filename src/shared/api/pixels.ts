export const pixelMethods = {}
