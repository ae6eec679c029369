/** False over SSH, on a server and in a container: there is no screen to put a window on. */
export function hasDisplay(): boolean {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)
}

/** WSL opens the browser of Windows, and BROWSER is how an editor's remote terminal lends its own. */
export function hasBrowser(): boolean {
  return hasDisplay() || Boolean(process.env.WSL_DISTRO_NAME || process.env.BROWSER)
}
