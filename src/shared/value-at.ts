/** Follows own properties only, so a key such as `constructor` finds nothing. */
export function valueAt(root: unknown, key: readonly string[]): unknown {
  return key.reduce<unknown>(
    (node, name) =>
      typeof node === 'object' && node !== null && Object.hasOwn(node, name)
        ? (node as Record<string, unknown>)[name]
        : undefined,
    root,
  )
}
