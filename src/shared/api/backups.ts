export const backupMethods = {}
