import type { Texts } from './texts.ts'

export const wizard = {
  steps: ['Setup steps', '设置步骤'],
  skip: ['Skip', '跳过'],
  step: {
    welcome: ['Welcome', '欢迎'],
    provider: ['Provider', '选择服务商'],
    connect: ['Connect dsh', '连接 dsh'],
    try: ['Try it', '试一试'],
  },
  welcome: {
    title: ['Let every model in dsh see', '让 dsh 里的每个模型都能看图'],
    text: [
      'Paste an image into dsh, and whichever model you use can read it. Your keys stay in the system keychain, and your dsh config is backed up as it changes.',
      '在 dsh 中粘贴图片，无论用哪个模型都能读懂。密钥保存在系统钥匙串，dsh 配置的每次改动都会自动备份。',
    ],
  },
  found: {
    title: ['On this machine', '本机环境'],
    yes: ['Found', '已找到'],
    no: ['Not found', '未发现'],
    noDsh: ['You can set up now and install dsh later', '可以先完成设置，之后再安装 dsh'],
    ocr: ['Chinese and English, with no key', '支持中英文，无需密钥'],
    keys: ['Keys to import', '可导入的密钥'],
    keysHint: ['From mmx, dsh, other plugins and the environment', '来自 mmx、dsh、其他插件或环境变量'],
    servers: ['Local models', '本地模型'],
  },
  provider: {
    title: ['Who should read your images?', '由谁来识别图片？'],
    text: [
      'Images go only to the providers you add. You can add more later.',
      '图片只会发送给你添加的服务商，之后可以随时增减。',
    ],
    keep: ['Keep using {{names}}', '继续使用 {{names}}'],
    keepHint: ['Already set up', '已经设置好了'],
    minimax: ['MiniMax', 'MiniMax'],
    minimaxHint: ['Images and web search, with a Token Plan key', '识图加联网搜索，使用 Token Plan 密钥'],
    sensenova: ['SenseNova', '商汤日日新 SenseNova'],
    sensenovaHint: ['Three vision models, with a free allowance', '三个视觉模型，提供免费额度'],
    other: ['Another provider', '其他服务商'],
    otherHint: [
      'DeepSeek, Qwen, GLM, OpenAI, Claude, Gemini, or any compatible API',
      'DeepSeek、通义千问、智谱、OpenAI、Claude、Gemini 或任何兼容接口',
    ],
    local: ['A local model', '本地模型'],
    localHint: ['Ollama, LM Studio or llama.cpp', 'Ollama、LM Studio 或 llama.cpp'],
    notRunning: [
      '{{name}} was not found. Start it, or give its address.',
      '未发现正在运行的 {{name}}，请先启动，或填写它的地址。',
    ],
    running: ['{{names}} is running', '{{names}} 正在运行'],
    textOnly: ['Text only, on this machine', '只在本机识别文字'],
    textOnlyHint: ['No key, and nothing leaves this machine', '无需密钥，数据不离开本机'],
    keyText: ['Paste your key. It is checked with a small test picture.', '粘贴密钥后，会用一张小测试图验证。'],
    localText: [
      'Choose a model that can see. It is checked with a small test picture.',
      '请选择能看图的模型，会用一张小测试图验证。',
    ],
    ready: ['{{name}} is ready', '{{name}} 已就绪'],
    readyText: ['If it ever fails, on-device OCR still reads the text.', '即使它暂时不可用，本机也能继续识别文字。'],
    unchecked: [
      'Saved without a check. You can test it on the Providers page.',
      '已保存但未验证，可稍后在「服务商」页面测试。',
    ],
  },
  connect: {
    changes: ['What changes in {{folder}}', '{{folder}} 中的改动'],
    noDsh: [
      'dsh has not run here yet. It will find the plugin when it first starts.',
      'dsh 尚未在此运行，首次启动时就会加载插件。',
    ],
    searchLater: [
      'Backs up dsh’s own search once you add MiniMax or SearXNG.',
      '添加 MiniMax 或 SearXNG 后，可在 dsh 自带搜索不可用时接替。',
    ],
    later: ['Not now', '暂不连接'],
    action: ['Connect and try it', '连接并试用'],
    try: ['Try it', '试一试'],
  },
  try: {
    title: ['This is what your model gets', '你的模型会看到这些'],
    text: [
      'A sample picture, read just as one pasted into dsh would be.',
      '这是一张示例图，在 dsh 中粘贴的图片也会这样识别。',
    ],
    sample: ['A screenshot of a failed build, in English and Chinese', '一张中英文的构建失败截图'],
    done: ['You are all set', '一切就绪'],
    inDsh: ['Paste an image into dsh, or drop one on this window.', '在 dsh 中粘贴图片，或把图片拖到这个窗口。'],
    here: [
      'Drop an image on this window. You can connect dsh at any time.',
      '把图片拖到这个窗口即可。之后可随时连接 dsh。',
    ],
    finish: ['Finish', '开始使用'],
  },
} satisfies Texts
