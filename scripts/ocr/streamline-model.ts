// PP-OCR's graphs spell out each activation and scale as arithmetic, which onnxruntime runs as separate passes
// between its fast convolutions. This folds them into the weights; the results differ by rounding only.
import onnxProto from 'onnx-proto'

const { onnx } = onnxProto
type Node = onnxProto.onnx.INodeProto & { input: string[]; output: string[] }

interface Weights {
  dims: number[]
  values: Float32Array
}

class Graph {
  nodes: Node[]
  readonly weights = new Map<string, Weights>()

  constructor(nodes: Node[]) {
    this.nodes = nodes.filter((node) => {
      const tensor = node.opType === 'Constant' ? node.attribute![0]!.t! : undefined
      if (tensor?.dataType !== onnx.TensorProto.DataType.FLOAT) return true
      const values = tensor.rawData?.length
        ? new Float32Array(Uint8Array.from(tensor.rawData).buffer)
        : Float32Array.from(tensor.floatData!)
      this.weights.set(node.output[0]!, { dims: tensor.dims!.map(Number), values })
      return false
    })
  }

  readersOf(node: Node): Node[] {
    return this.nodes.filter(({ input }) => input.includes(node.output[0]!))
  }

  /** The only reader of `node`, if it applies `opType` with one number. */
  scalarStep(node: Node | undefined, opType: string): { node: Node; value: number } | undefined {
    const [reader, another] = node ? this.readersOf(node) : []
    const values = reader?.input.map((name) => this.weights.get(name)?.values).find((found) => found?.length === 1)
    return reader?.opType === opType && !another && values ? { node: reader, value: values[0]! } : undefined
  }

  /** The `x * scale + shift` that follows `node`. */
  affineAfter(node: Node): { nodes: Node[]; scale: number; shift: number } | undefined {
    const times = this.scalarStep(node, 'Mul')
    const plus = this.scalarStep(times?.node, 'Add')
    return times && plus && { nodes: [times.node, plus.node], scale: times.value, shift: plus.value }
  }

  /** Lets `node` give what the last of `followers` gave, and drops them. */
  takeOver(node: Node, followers: Node[]): void {
    node.output = followers.at(-1)!.output
    this.nodes = this.nodes.filter((other) => !followers.includes(other))
  }

  convolutionWeights(convolution: Node): { kernel: Weights; bias: Float32Array } {
    const kernel = this.weights.get(convolution.input[1]!)!
    const name = (convolution.input[2] ??= `${convolution.input[1]}.bias`)
    if (!this.weights.has(name))
      this.weights.set(name, { dims: [kernel.dims[0]!], values: new Float32Array(kernel.dims[0]!) })
    return { kernel, bias: this.weights.get(name)!.values }
  }

  ofType(opType: string): Node[] {
    return this.nodes.filter((node) => node.opType === opType)
  }
}

const sum = (values: Float32Array): number => values.reduce((total, value) => total + value, 0)

/** The first convolution takes one grey channel in place of three equal ones. */
function takeGrey(graph: Graph): void {
  const { kernel } = graph.convolutionWeights(graph.ofType('Conv')[0]!)
  const size = kernel.dims[2]! * kernel.dims[3]!
  const colours = kernel.values
  kernel.dims[1] = 1
  kernel.values = Float32Array.from({ length: colours.length / 3 }, (_, at) => {
    const red = Math.floor(at / size) * 3 * size + (at % size)
    return colours[red]! + colours[red + size]! + colours[red + 2 * size]!
  })
}

function foldAfterConvolutions(graph: Graph): void {
  for (const convolution of graph.ofType('Conv')) {
    const affine = graph.affineAfter(convolution)
    if (!affine) continue
    const { kernel, bias } = graph.convolutionWeights(convolution)
    kernel.values = kernel.values.map((value) => value * affine.scale)
    bias.set(bias.map((value) => value * affine.scale + affine.shift))
    graph.takeOver(convolution, affine.nodes)
  }
}

/** `x * clip(x + 3, 0, 6) / 6` becomes `x * hardSigmoid(x)`. */
function nameHardSwish(graph: Graph): void {
  for (const clip of graph.ofType('Clip')) {
    const plus = graph.nodes.find(({ output }) => output[0] === clip.input[0])!
    const [times] = graph.readersOf(clip)
    const divided = graph.scalarStep(times, 'Div')
    if (plus.opType !== 'Add' || divided?.value !== 6) continue
    const attribute = Object.entries({ alpha: 1 / 6, beta: 0.5 }).map(([name, f]) => ({
      name,
      f,
      type: onnx.AttributeProto.AttributeType.FLOAT,
    }))
    Object.assign(plus, { opType: 'HardSigmoid', input: [plus.input[0]], attribute })
    graph.takeOver(plus, [clip])
    graph.takeOver(times!, [divided.node])
    foldBeforeConvolution(graph, times!)
  }
}

function foldBeforeConvolution(graph: Graph, activation: Node): void {
  const affine = graph.affineAfter(activation)
  if (!affine) return
  const [reader, another] = graph.readersOf(affine.nodes[1]!)
  const kernel = reader?.opType === 'Conv' && !another ? graph.weights.get(reader.input[1]!)! : undefined
  if (kernel?.dims[2] === 1 && kernel.dims[3] === 1) {
    const { bias } = graph.convolutionWeights(reader!)
    const inputs = kernel.dims[1]!
    bias.set(
      bias.map((value, at) => value + affine.shift * sum(kernel.values.subarray(at * inputs, (at + 1) * inputs))),
    )
    kernel.values = kernel.values.map((value) => value * affine.scale)
    graph.takeOver(activation, affine.nodes)
    return
  }
  // A padded convolution cannot take in a shift. As a normalisation, the step at least keeps the fast memory layout.
  const source = graph.nodes.find(({ output, opType }) => opType === 'Conv' && activation.input.includes(output[0]!))
  if (!source) return
  const channels = graph.weights.get(source.input[1]!)!.dims[0]!
  const [times, plus] = affine.nodes as [Node, Node]
  const names = [affine.scale, affine.shift, 0, 1].map((value, index) => {
    graph.weights.set(`${times.output[0]}.${index}`, {
      dims: [channels],
      values: new Float32Array(channels).fill(value),
    })
    return `${times.output[0]}.${index}`
  })
  const attribute = [{ name: 'epsilon', f: 0, type: onnx.AttributeProto.AttributeType.FLOAT }]
  Object.assign(times, { opType: 'BatchNormalization', input: [activation.output[0], ...names], attribute })
  graph.takeOver(times, [plus])
}

export function streamlineModel(file: Uint8Array): Uint8Array {
  const model = onnx.ModelProto.decode(file)
  const graph = new Graph(model.graph!.node as Node[])
  takeGrey(graph)
  foldAfterConvolutions(graph)
  nameHardSwish(graph)
  const used = new Set(graph.nodes.flatMap(({ input }) => input))
  model.graph!.node = graph.nodes
  model.graph!.initializer = [...graph.weights]
    .filter(([name]) => used.has(name))
    .map(([name, { dims, values }]) => ({
      name,
      dims,
      dataType: onnx.TensorProto.DataType.FLOAT,
      rawData: new Uint8Array(values.buffer),
    }))
  model.graph!.input![0]!.type!.tensorType!.shape!.dim![1] = { dimValue: 1 }
  return onnx.ModelProto.encode(model).finish()
}
