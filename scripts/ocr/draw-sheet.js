// Runs in Chromium: draws training lines on one canvas, and reports where each character landed.
const ICON = '\uE001'

function drawIcon(context, { paths, shape, size, weight }, x, baseline) {
  context.save()
  context.translate(x, baseline - size * 0.82)
  context.scale(size / 24, size / 24)
  context.strokeStyle = context.fillStyle
  context.lineWidth = weight
  context.lineCap = context.lineJoin = 'round'
  if (shape) {
    context.beginPath()
    context.roundRect(...shape.rectangle, shape.radius)
    context[shape.filled ? 'fill' : 'stroke']()
    if (shape.filled) context.strokeStyle = shape.paper
  }
  for (const path of paths) context.stroke(new Path2D(path))
  context.restore()
}

function drawLine(context, line) {
  const { text, size, baseline, icon, shades } = line
  const grey = (shade) => `rgb(${shade} ${shade} ${shade})`
  context.font = line.font
  context.textRendering = line.unhinted ? 'geometricPrecision' : 'auto'
  context.letterSpacing = `${line.spacing}px`
  const widthOf = (part) => context.measureText(part).width
  const edges = [line.x]
  const tokens = text.match(line.coloured ? /\uE001|\w+|[^\w\uE001]+/g : /\uE001|[^\uE001]+/g)
  const starts = tokens.map((token) => {
    const start = edges.at(-1)
    if (token === ICON) edges.push(start + icon.size)
    else for (let end = 1; end <= token.length; end++) edges.push(start + widthOf(token.slice(0, end)))
    return start
  })

  context.fillStyle = grey(line.paper)
  context.fillRect(0, baseline - size * 1.4, context.canvas.width, size * 2.2)
  const span = line.span.map((share) => edges[Math.round(share * text.length)])
  const mark = (shade, ...rectangle) => {
    context.fillStyle = grey(shade)
    context.fillRect(...rectangle.map(Math.round))
  }
  const stroke = Math.max(1, size / 15)
  const measure = context.measureText(text.replaceAll(ICON, ''))
  let top = baseline - Math.max(measure.actualBoundingBoxAscent, text.includes(ICON) ? icon.size * 0.8 : -size)
  let end = baseline + Math.max(measure.actualBoundingBoxDescent, text.includes(ICON) ? icon.size * 0.16 : -size)
  if (line.decoration === 'highlight')
    mark(line.tint, span[0], baseline - size * line.reach, span[1] - span[0], size * (line.reach + 0.3))
  if (line.decoration === 'guide') mark(line.tint, span[0], baseline - size, stroke, size * 1.4)
  if (line.decoration === 'caret')
    mark(shades[0], span[1] - 0.5, baseline - size, stroke * line.reach * 1.5, size * 1.3)
  if (line.decoration === 'underline') {
    mark(shades[0], span[0], baseline + stroke * line.reach * 1.4, span[1] - span[0], stroke)
    end = Math.max(end, baseline + stroke * 2.5)
  }
  if (line.decoration === 'squiggle') {
    for (let x = span[0]; x < span[1]; x += stroke)
      mark(shades[1], x, baseline + stroke * (3 + Math.sin(x / stroke)), stroke, stroke)
    end = Math.max(end, baseline + stroke * 5)
  }
  tokens.forEach((token, index) => {
    context.fillStyle = context.strokeStyle = grey(shades[index % shades.length])
    if (token === ICON) return drawIcon(context, icon, starts[index], baseline)
    context.fillText(token, starts[index], baseline)
    context.lineWidth = line.embolden
    if (line.embolden) context.strokeText(token, starts[index], baseline)
  })
  if (line.decoration === 'crowded') {
    context.fillText(line.neighbour, line.x, baseline - size * (line.reach + 0.05))
    context.fillText(line.neighbour, line.x - size, baseline + size * (line.reach + 0.05))
    top -= 1
  }
  return { edges, top, end, baseline, fixedPitch: Math.abs(widthOf('iiii') - widthOf('MMMM')) < 1 }
}

globalThis.drawSheet = ({ width, height, lines, opaque }) => {
  const canvas = Object.assign(document.createElement('canvas'), { width, height })
  // On an opaque canvas, text is smoothed with coloured fringes, as on Windows.
  const context = canvas.getContext('2d', { willReadFrequently: true, alpha: !opaque })
  const placed = lines.map((line) => drawLine(context, line))
  const { data } = context.getImageData(0, 0, width, height)
  const grey = new Uint8Array(width * height)
  for (let at = 0; at < grey.length; at++)
    grey[at] = (data[at * 4] * 5 + data[at * 4 + 1] * 8 + data[at * 4 + 2] * 3) >> 4
  return JSON.stringify({ placed, pixels: grey.toBase64() })
}
