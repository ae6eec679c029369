import { BlockList, isIP } from 'node:net'

function blockList(ranges: string[]): BlockList {
  const list = new BlockList()
  for (const range of ranges) {
    const [address, prefix] = range.split('/') as [string, string]
    if (isIP(address) === 6) list.addSubnet(address, Number(prefix), 'ipv6')
    else {
      list.addSubnet(address, Number(prefix), 'ipv4')
      // The same addresses as a NAT64 gateway spells them; BlockList knows the ::ffff: form by itself.
      if (address !== '127.0.0.0' || ranges.length > 2)
        list.addSubnet(`64:ff9b::${address}`, 96 + Number(prefix), 'ipv6')
    }
  }
  return list
}

const loopback = blockList(['127.0.0.0/8', '::1/128'])

// 198.18.0.0/15 is left out: proxies such as Clash give every public name an address in it.
const notPublic = blockList([
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.168.0.0/16',
  '224.0.0.0/3',
  '::/96',
  '64:ff9b:1::/48',
  '2001::/32',
  '2002::/16',
  'fc00::/7',
  'fe80::/9',
  'ff00::/8',
])

export function reachOf(address: string): 'loopback' | 'private' | 'public' {
  const family = isIP(address) === 6 ? 'ipv6' : 'ipv4'
  if (loopback.check(address, family)) return 'loopback'
  return notPublic.check(address, family) ? 'private' : 'public'
}
