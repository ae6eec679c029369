import { expect, test } from 'vitest'
import { chooseProxy, isLoopback } from '../../../../src/service/network/proxy.ts'

const env = { HTTPS_PROXY: 'http://env.test:1' }
const system = { rule: 'PROXY system.test:2; DIRECT', byOrigin: { 'https://near.test': 'DIRECT' } }

test.each([
  ['https://api.test', { env, system, setting: 'socks5://own.test:3' }, 'socks5://own.test:3'],
  ['https://api.test', { env, system, setting: 'direct' }, undefined],
  ['https://api.test', { env, system }, 'http://env.test:1'],
  ['https://api.test', { env: { HTTPS_PROXY: '' }, system }, 'http://system.test:2'],
  ['https://near.test', { env: {}, system }, undefined],
  ['https://api.test', { env: {}, system: { rule: 'SOCKS5 system.test:2', byOrigin: {} } }, 'socks5://system.test:2'],
  ['http://api.test', { env }, undefined],
  ['https://api.test', { env: { http_proxy: 'bare.test:7890' } }, 'http://bare.test:7890'],
  ['https://api.test', { env: { ALL_PROXY: 'socks5h://me:p@ss@all.test:1080' } }, 'socks5://all.test:1080'],
  ['https://a.api.test', { env: { ...env, NO_PROXY: 'other.test, .API.test' }, system }, undefined],
  ['https://api.test', { env: { ...env, no_proxy: 'api.test:443' } }, undefined],
  ['https://myapi.test', { env: { ...env, NO_PROXY: 'api.test,' } }, 'http://env.test:1'],
  ['https://api.test', { env: { ...env, NO_PROXY: '*' } }, undefined],
  ['https://192.168.1.20', { env: { ...env, NO_PROXY: '10.0.0.0/8,192.168.0.0/16' } }, undefined],
  ['https://api.test', { env: { ...env, NO_PROXY: '10.0.0.0/8,10.0.0.0/99,::1/128' } }, 'http://env.test:1'],
  ['https://localhost:8443', { env, system, setting: 'http://own.test:3' }, undefined],
])('%s with %j goes through %s', (target, choices, name) => {
  expect(chooseProxy(new URL(target), choices)?.name).toBe(name)
})

test.each([
  ['127.0.0.1', true],
  ['127.8.9.10', true],
  ['LOCALHOST', true],
  ['[::1]', true],
  ['127.0.0.1.host.test', false],
  ['localhost.host.test', false],
  ['192.168.1.20', false],
])('%s is loopback: %s', (host, expected) => {
  expect(isLoopback(new URL(`http://${host}`))).toBe(expected)
})
