export const doctorMethods = {}
