import type { Configuration } from 'electron-builder'
import { APP_ID } from './src/shared/desktop.ts'

/** `modules` holds the packages that are not inlined, Node among them; scripts/package.ts installs them. */
export const configFor = (output: string, modules: string): Configuration => ({
  appId: APP_ID,
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  directories: { output, buildResources: 'resources/installer' },
  // The service runs on plain Node, which cannot read an archive.
  asar: false,
  files: ['out', 'resources/tray', 'resources/icons/256x256.png', 'LICENSE'],
  extraResources: [{ from: modules, to: 'app/node_modules' }],
  // False tells electron-builder that node_modules is taken care of.
  beforeBuild: async () => false,
  extraMetadata: { desktopName: 'dsh-companion.desktop' },
  // The page learns the system's language from these, so a Traditional Chinese system needs its own.
  electronLanguages: ['en', 'en-US', 'zh-CN', 'zh_CN', 'zh-TW', 'zh_TW'],
  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    grantFileProtocolExtraPrivileges: false,
    resetAdHocDarwinSignature: true,
  },
  publish: null,
  mac: {
    target: 'dmg',
    // With no certificate the app is signed ad hoc, which Apple silicon needs to run it at all.
    identity: process.env.CSC_LINK || process.env.CSC_NAME ? undefined : '-',
    icon: 'resources/icon.icns',
    category: 'public.app-category.developer-tools',
    extendInfo: { LSUIElement: true },
  },
  win: { target: 'nsis', icon: 'resources/icon.ico' },
  nsis: { oneClick: true, perMachine: false, include: 'installer.nsh', installerLanguages: ['en_US', 'zh_CN'] },
  linux: {
    target: ['AppImage', 'deb'],
    icon: 'resources/icons',
    category: 'Development',
    // The name dsh-companion is left for the command.
    executableName: 'dsh-companion-app',
    syncDesktopName: true,
  },
})
