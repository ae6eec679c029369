import { expect, it } from 'vitest'
import { reachOf } from '../../../../src/service/pixels/addresses.ts'

it.each([
  ['loopback', '127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1 ::ffff:7f00:1'],
  ['private', '0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.1.1 100.100.1.1 224.0.0.1 255.255.255.255'],
  ['private', ':: fd00::1 fe80::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b::7f00:1 2002:a00:1::'],
  ['public', '203.0.113.9 172.32.0.1 100.128.0.1 198.18.0.7 2001:db8::1 ::ffff:203.0.113.9 64:ff9b::cb00:7109'],
])('takes as %s: %s', (reach, addresses) => {
  expect(addresses.split(' ').filter((address) => reachOf(address) !== reach)).toEqual([])
})
