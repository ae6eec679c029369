export const hyperMethods = {}
