export async function buildOcrAssets(): Promise<void> {}
