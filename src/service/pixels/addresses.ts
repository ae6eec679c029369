import { BlockList, isIPv6 } from 'node:net'

export type Reach = 'loopback' | 'private' | 'public'

const loopback = new BlockList()
loopback.addSubnet('127.0.0.0', 8)
loopback.addAddress('::1', 'ipv6')

// 198.18.0.0/15 is left out: proxies such as Clash give every public name an address in it.
const privateIPv4 = {
  '0.0.0.0': 8,
  '10.0.0.0': 8,
  '100.64.0.0': 10,
  '127.0.0.0': 8,
  '169.254.0.0': 16,
  '172.16.0.0': 12,
  '192.0.0.0': 24,
  '192.168.0.0': 16,
  '224.0.0.0': 3,
}
// Besides local ranges, the tunnels that carry an IPv4 address.
const privateIPv6 = { '::': 96, '64:ff9b:1::': 48, '2001::': 32, '2002::': 16, 'fc00::': 7, 'fe80::': 9, 'ff00::': 8 }

const notPublic = new BlockList()
for (const [address, prefix] of Object.entries(privateIPv4)) {
  notPublic.addSubnet(address, prefix)
  // As a NAT64 gateway spells it. BlockList knows the ::ffff: form by itself.
  notPublic.addSubnet(`64:ff9b::${address}`, 96 + prefix, 'ipv6')
}
for (const [address, prefix] of Object.entries(privateIPv6)) notPublic.addSubnet(address, prefix, 'ipv6')

export function reachOf(address: string): Reach {
  const family = isIPv6(address) ? 'ipv6' : 'ipv4'
  if (loopback.check(address, family)) return 'loopback'
  return notPublic.check(address, family) ? 'private' : 'public'
}
