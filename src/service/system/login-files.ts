// The text of each system's login entry. Every format has its own rules for keeping a path a path.

export function desktopEntry(command: string[]): string {
  // Quoted for Exec first, then escaped again as any string value is.
  const quote = (word: string): string =>
    `"${word.replaceAll(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('%', '%%').replaceAll('\n', '\\n')
  return `[Desktop Entry]
Type=Application
Name=dsh-companion
Exec=${command.map(quote).join(' ')}
Icon=dsh-companion-app
Terminal=false
`
}

export function systemdUnit(command: string[]): string {
  const quote = (word: string): string => JSON.stringify(word).replaceAll('%', '%%')
  // The colon turns off the expansion of $ words.
  return `[Unit]
Description=dsh-companion
StartLimitIntervalSec=120
StartLimitBurst=4

[Service]
ExecStart=:${command.map(quote).join(' ')}
Restart=on-failure
RestartSec=2
KillMode=mixed

[Install]
WantedBy=default.target
`
}

export function launchAgent(label: string, command: string[]): string {
  const element = (word: string): string =>
    `<string>${word.replaceAll(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}</string>`
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${element(label)}
  <key>ProgramArguments</key><array>${command.map(element).join('')}</array>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`
}

/** A Windows path cannot hold a quote, and only backslashes before the closing one need doubling. */
export function windowsCommandLine(command: string[]): string {
  return command.map((word) => (/^[\w.-]+$/.test(word) ? word : `"${word.replace(/\\+$/, '$&$&')}"`)).join(' ')
}
