const AFTER_FIRST_PAINT_MS = 400

/** Loads the rest of the window once it has been drawn, so that every page opens at once, even with the service down. */
export function warmUp(): void {
  const parts = import.meta.glob([
    '../{history,providers,dsh,settings}/*-page.tsx',
    '../read/{review,send-to-dsh}.tsx',
    '../ui/markdown.tsx',
  ])
  setTimeout(() => void Promise.allSettled(Object.values(parts).map((load) => load())), AFTER_FIRST_PAINT_MS)
}
