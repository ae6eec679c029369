import { expect, test } from 'vitest'
import {
  desktopEntry,
  launchAgent,
  systemdUnit,
  windowsCommandLine,
} from '../../../../src/service/system/login-files.ts'

const command = ['/opt/我的 app/node', '--home=/a "b" $HOME 100% <&>\\']
const line = (file, key) => file.split('\n').find((text) => text.startsWith(key))

test('a desktop entry keeps each word whole', () => {
  expect(line(desktopEntry(command), 'Exec=')).toBe(
    'Exec="/opt/我的 app/node" "--home=/a \\\\"b\\\\" \\\\$HOME 100%% <&>\\\\\\\\"',
  )
})

test('a systemd unit expands neither variables nor specifiers', () => {
  expect(line(systemdUnit(command), 'ExecStart=')).toBe(
    'ExecStart=:"/opt/我的 app/node" "--home=/a \\"b\\" $HOME 100%% <&>\\\\"',
  )
})

test('a line break in a path adds no line to either', () => {
  for (const write of [desktopEntry, systemdUnit]) expect(line(write(['/a\nUser=root']), 'User=')).toBeUndefined()
})

test('a launch agent escapes markup', () => {
  expect(launchAgent('label', command)).toContain('<string>--home=/a "b" $HOME 100% &#60;&#38;&#62;\\</string>')
})

test('a Windows command line quotes paths, and keeps a last backslash from eating the quote', () => {
  expect(windowsCommandLine(['C:\\Program Files\\app.exe', '--hidden', '--home=D:\\'])).toBe(
    '"C:\\Program Files\\app.exe" --hidden "--home=D:\\\\"',
  )
})
