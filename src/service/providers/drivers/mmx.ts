import type { Driver } from './types.ts'

/** MiniMax through the mmx program, for people who are logged in to it by OAuth and so have no key. */
export const mmx: Driver = {}
