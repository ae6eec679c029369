/** Knows every key that the service has held, and takes them out of text on its way to a log or a caller. */
export class Redactor {
  readonly #secrets = new Set<string>()

  add(secret: string): void {
    // Placeholders such as "none" or "ollama" are no secret, and masking them would garble ordinary text.
    if (secret.length < 8) return
    for (const form of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
      this.#secrets.add(form)
  }

  clean(text: string): string {
    let cleaned = text
    for (const secret of this.#secrets) cleaned = cleaned.replaceAll(secret, '[key hidden]')
    return cleaned
  }
}
