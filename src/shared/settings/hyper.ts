export const hyperSettings = {}
