// Draws resources/sample.png, the picture that the wizard and the README read.
// It needs the fonts Inter, Noto Sans CJK SC and JetBrains Mono.
import path from 'node:path'
import sharp from 'sharp'

const SANS = 'Inter, Noto Sans CJK SC'
const CHINESE = 'Noto Sans CJK SC'
const MONO = 'JetBrains Mono'

interface Style {
  size: number
  fill: string
  font?: string
  weight?: number
}

function text(x: number, y: number, content: string, { size, fill, font = SANS, weight = 400 }: Style): string {
  return `<text x="${x}" y="${y}" font-family="${font}" font-size="${size}" font-weight="${weight}" fill="${fill}">${content}</text>`
}

const buildMinutes = [34, 46, 38, 54, 46, 60, 104]
const trend = buildMinutes.map((height, day) => `${588 + day * 29},${236 - height}`).join(' ')
const chart = `
  <polygon points="588,236 ${trend} 762,236" fill="#e9edfd"/>
  <polyline points="${trend}" fill="none" stroke="#6475f2" stroke-width="3" stroke-linejoin="round" stroke-linecap="round"/>
  <circle cx="762" cy="132" r="7" fill="#e5484d"/>`

const code = { size: 19, font: MONO }
const picture = `
<svg xmlns="http://www.w3.org/2000/svg" width="900" height="560">
  <defs>
    <linearGradient id="sky" x1="0" y1="0" x2="1" y2="1">
      <stop offset="0" stop-color="#cdd8ff"/><stop offset=".55" stop-color="#e6dcfa"/><stop offset="1" stop-color="#ffe0d2"/>
    </linearGradient>
    <filter id="blur" x="-20%" y="-20%" width="140%" height="140%"><feGaussianBlur stdDeviation="16"/></filter>
  </defs>
  <rect width="900" height="560" fill="url(#sky)"/>
  <rect x="96" y="84" width="708" height="428" rx="18" fill="#39407a" opacity=".22" filter="url(#blur)"/>
  <rect x="84" y="56" width="732" height="448" rx="18" fill="#fff"/>
  ${text(132, 150, 'Build failed', { size: 40, fill: '#1c1d22', weight: 700 })}
  ${text(132, 196, '构建失败，请检查配置文件', { size: 25, fill: '#c62f35', font: CHINESE, weight: 500 })}
  ${text(132, 234, '128 tests passed, 1 failed', { size: 19, fill: '#5d606b' })}
  ${chart}
  <rect x="132" y="272" width="636" height="140" rx="12" fill="#1d1f29"/>
  ${text(158, 314, 'TypeError: config.port is undefined', { ...code, fill: '#ff9a9e' })}
  ${text(181, 348, 'at startServer (src/server.ts:42:17)', { ...code, fill: '#dfe2ee' })}
  ${text(181, 382, 'at main (src/index.ts:8:3)', { ...code, fill: '#dfe2ee' })}
  ${text(132, 462, '提示：端口号没有设置，服务无法启动。', { size: 20, fill: '#44464f', font: CHINESE })}
</svg>`

await sharp(Buffer.from(picture), { density: 108 })
  .png({ compressionLevel: 9 })
  .toFile(path.resolve(import.meta.dirname, '../resources/sample.png'))
