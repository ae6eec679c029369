// Seeded text of the kinds that developers paste.
import type { Choices } from './choices.ts'

const NOUNS = `account batch buffer cache client column config cursor digest event filter handler index invoice job
  layout ledger limit module offset order payload policy queue quota record region route schema session shard socket
  stream tenant ticket token upload vendor widget worker zone`.split(/\s+/)
const VERBS = 'apply build close decode fetch flush join load merge parse query render resolve save sync verify'.split(
  ' ',
)
const CHINESE =
  `请检查网络连接后重试 当前账户没有访问权限 文件已成功上传到服务器 正在同步最新的配置 订单金额与发票不一致 这个问题下午再讨论
  缓存目录占用空间过大 已为你创建新的工作区 接口响应时间明显变长 证书将在三十天后过期 麻烦把日志发我一份 数据库连接池已经耗尽
  删除后无法恢复 自动保存草稿 默认使用系统代理 第一次启动需要登录 测试覆盖率低于要求 回归测试全部通过`.split(/\s+/)
const LABELS =
  '用户名 所属部门 联系电话 备注 有效期 存储位置 语言 主题 状态 优先级 负责人 更新时间 一级分类 入口'.split(' ')

const capital = (word: string): string => word.replace(/^./, (first) => first.toUpperCase())

export class Phrases {
  readonly #random: Choices

  constructor(random: Choices) {
    this.#random = random
  }

  noun = (): string => this.#random.pick(NOUNS)
  verb = (): string => this.#random.pick(VERBS)
  number = (): string => String(this.#random.int(0, this.#random.pick([9, 120, 9999])))
  hash = (): string => this.#random.letters('0123456789abcdef', 7, 12)
  camel = (): string => this.verb() + capital(this.noun())
  snake = (): string => `${this.noun()}_${this.noun()}`
  version = (): string => `v${this.#random.times(3, 3, () => this.#random.int(0, 20)).join('.')}`
  file = (): string =>
    `${this.#random.pick([this.noun, this.snake, this.camel])()}.${this.#random.pick(['ts', 'py', 'go', 'json', 'yml'])}`
  path = (): string => [...this.#random.times(1, 3, this.noun), this.file()].join('/')
  title = (): string => `${capital(this.verb())} ${this.noun()}`
  chineseLabel = (): string => this.#random.pick(LABELS)

  sentence = (): string =>
    this.#fill([
      'We could not {verb} the {noun} because its {noun} is missing.',
      'If the {noun} fails, {verb} it again (at most {number} times).',
      'Is {file} still in use? I will {verb} it by Friday.',
      'All {number} items in "{title}" were updated to {version}.',
      "Don't {verb} the {noun}; see https://example.com/{noun}?id={number}",
    ])

  chinese = (): string =>
    this.#fill([
      '{zh}，{zh}。',
      '{zh}（{label}：{number}）',
      '{zh}？{zh}！',
      '{label}、{label}和{label}；{zh}',
      '先 {verb} 一下 {file}，{zh}',
      '{zh}，版本 {version} 共 {number} 项',
    ])

  terminal = (): string =>
    this.#fill([
      '$ git log --oneline -{number} | grep -v "{noun}"',
      '{hash} fix({noun}): {verb} the {noun} before {camel}()',
      '$ curl -sS http://10.0.{number}.1:8080/{noun}?q={hash}&n={number}',
      "{path}:{number}:{number} - error TS{number}: Cannot find name '{camel}'.",
      '    at {camel} (/srv/{path}:{number}:{number})',
      '  File "/opt/{noun}/__init__.py", line {number}, in _{snake}',
      '[WARN] {noun}={number} took {number}ms, id=0x{hash}',
      'drwxr-xr-x {number} root root 4096 Oct 10 08:01 .{noun}',
      'PS C:\\Users\\dev\\{noun}> npm i @{noun}/{noun}@^1.0.{number}',
      '错误：{zh}（{file}）',
    ])

  /** A stack trace of Python, Java or Node. */
  trace(frames: number): string[] {
    const [head, ...frame] = this.#random.pick([
      [
        'Traceback (most recent call last):',
        '  File "/usr/lib/python3.11/{path}", line {number}, in {snake}',
        '    return self.{verb}({noun}, **{noun}[0])',
      ],
      [
        'java.lang.IllegalStateException: {title} [id={hash}]',
        '    at org.{noun}.{noun}.Pool$1.{camel}(Pool.java:{number}) ~[{noun}-{version}.jar:?]',
      ],
      [
        "TypeError: Cannot read properties of null (reading '{noun}')",
        '    at async Object.<anonymous> (C:\\work\\{noun}\\{file}:{number}:{number})',
        '    at Module._{verb} (node:internal/{noun}/{noun}:{number}:{number})',
      ],
    ])
    return [head!, ...this.#random.times(frames, frames, (index) => frame[index % frame.length]!)].map((row) =>
      this.#fill([row]),
    )
  }

  /** Nested blocks, in braces or in the manner of Python. */
  code(lines: number): string[] {
    const braces = this.#random.chance(0.6)
    const unit = ' '.repeat(braces ? this.#random.pick([2, 4]) : 4)
    const openers = braces
      ? [
          'function {camel}({noun}, {noun} = {}) {',
          'if (!{noun} || {noun}[0] !== null) {',
          'for (let i = 0; i <= {number}; i++) {',
          "{noun}.on('{verb}', async ({noun}) => {",
          'try {',
        ]
      : [
          'def __{verb}__(self, *args, **kwargs):',
          'if {snake} is None or {noun} >= {number}:',
          'for i, {noun} in enumerate({snake}):',
          'with open(f"{{noun}}.log") as f:',
        ]
    const statements = braces
      ? [
          'const {noun} = await {camel}({noun}?.id ?? 0);',
          'return `${{noun}}/{noun}-${i + 1}`;',
          '{noun}[i] |= 1 << {number};',
          '// {title} first, then {verb}',
          'let {noun}: Map<string, number[]> = new Map();',
          'log("{noun}: %d", {noun}.length * 1.0);',
        ]
      : [
          'self._{snake} = {"{noun}": [0, 1], \'ok\': True}',
          'return {noun}[1:-1] + ({number},)',
          '# {zh}',
          '{snake}: int | None = {number}',
          'raise ValueError("bad {noun}: %s" % {noun})',
        ]
    const block = (depth: number): string[] =>
      this.#random
        .times(1, 3, () => {
          const indent = unit.repeat(depth)
          if (depth > 2 || (depth > 0 && this.#random.chance(0.6))) return [indent + this.#fill(statements)]
          const opener = this.#fill(openers)
          return [
            indent + opener,
            ...block(depth + 1),
            ...(braces ? [indent + (opener.includes('=>') ? '});' : '}')] : []),
          ]
        })
        .flat()
    const all: string[] = []
    while (all.length < lines) all.push(...block(0), '')
    return all.slice(0, lines)
  }

  #fill(templates: string[]): string {
    const { noun, verb, number, hash, camel, snake, version, file, path, title, chineseLabel: label } = this
    const makers: Record<string, () => string> = {
      noun,
      verb,
      number,
      hash,
      camel,
      snake,
      version,
      file,
      path,
      title,
      label,
      zh: () => this.#random.pick(CHINESE),
    }
    return this.#random.pick(templates).replace(/\{([a-z]+)\}/g, (_, name: string) => makers[name]!())
  }
}
