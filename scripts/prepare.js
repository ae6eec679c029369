// Builds on install and before a pack. It is JavaScript because it can run before the pinned Node is installed.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'

/** @type {(...args: string[]) => void} */
const npm = (...args) => {
  // Output goes to stderr, since "npm pack --json" owns stdout.
  execFileSync(process.execPath, [process.env.npm_execpath ?? '', ...args], { stdio: ['ignore', 2, 2] })
}

// For a global install from git, npm leaves out the tools that the build needs.
if (!existsSync('node_modules/rolldown')) {
  // That install runs this script again, and so builds.
  npm('ci', '--global=false', '--include=dev', '--prefix', '.')
} else {
  npm('run', 'build', '--global=false', '--prefix', '.')
}
