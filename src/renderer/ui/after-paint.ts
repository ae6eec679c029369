/** For requests that would hold up the frame that is being drawn. It waits for as long as the window is hidden. */
export function afterPaint(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
}
