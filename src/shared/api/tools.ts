export const toolMethods = {}
