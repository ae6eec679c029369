import type { PresetInfo, Region } from '../../shared/api/providers.ts'
import type { ProviderKind } from '../../shared/settings/providers.ts'
import type { ImageLimits } from '../images/types.ts'

export interface Preset extends Omit<PresetInfo, 'kind' | 'abilities'> {
  driver: 'openai' | 'anthropic' | 'minimax' | 'mmx' | 'searxng'
  limits: ImageLimits
  /** False when a request takes exactly one image. */
  severalImages: boolean
  stream: boolean
  tokenField: 'max_tokens' | 'max_completion_tokens'
  maxTokens: number
  /** Fields of the request that turn thinking off. */
  noThinking: Record<string, unknown>
  concurrency: number
  waitSeconds: number
  /** For the models, and for `search`, that differ from the rest. */
  waitsByModel: Record<string, number>
  retrySeconds: number
}

const limits: ImageLimits = { minSide: 32, maxSide: 2048, maxPixels: 2048 * 2048, maxBytes: 3_500_000 }

const hosted = {
  driver: 'openai',
  regions: [],
  models: [],
  key: 'required',
  local: false,
  limits,
  severalImages: true,
  stream: true,
  tokenField: 'max_tokens',
  maxTokens: 8192,
  noThinking: {},
  concurrency: 4,
  waitSeconds: 8,
  waitsByModel: {},
  retrySeconds: 2,
} satisfies Omit<Preset, 'label'>

/** Small contexts and cold starts: fewer pixels, one request at a time, and a long wait. */
const selfRun = {
  ...hosted,
  key: 'optional',
  local: true,
  limits: { ...limits, maxPixels: 1_300_000 },
  maxTokens: 4096,
  concurrency: 1,
  waitSeconds: 60,
} satisfies Omit<Preset, 'label'>

/** MiniMax does not stream, so its silence lasts as long as its whole answer. */
const minimax = { ...hosted, severalImages: false, stream: false, waitSeconds: 30, waitsByModel: { search: 8 } }

function only(baseUrl: string, keyPage?: string): Region[] {
  return [{ id: 'default', baseUrl, keyPage }]
}

export const presets: Record<ProviderKind, Preset> = {
  minimax: {
    ...minimax,
    label: 'MiniMax',
    driver: 'minimax',
    regions: [
      { id: 'global', baseUrl: 'https://api.minimax.io', keyPage: 'https://platform.minimax.io/subscribe/token-plan' },
      { id: 'cn', baseUrl: 'https://api.minimax.cn', keyPage: 'https://platform.minimax.cn/subscribe/token-plan' },
    ],
    keyVariable: 'MINIMAX_API_KEY',
  },
  sensenova: {
    ...hosted,
    label: 'SenseNova',
    regions: [
      { id: 'cn', baseUrl: 'https://token.sensenova.cn/v1', keyPage: 'https://platform.sensenova.cn/console/keys' },
      { id: 'global', baseUrl: 'https://token.sensenova.ai/v1', keyPage: 'https://platform.sensenova.ai' },
    ],
    models: ['sensenova-6.8-flash-lite', 'deepseek-flash', 'kimi-k3'],
    keyVariable: 'SENSENOVA_API_KEY',
    limits: { ...limits, maxBytes: 1_000_000 },
    noThinking: { reasoning_effort: 'none' },
    // Requests at the same time make its 429s likelier.
    concurrency: 2,
    waitsByModel: { 'deepseek-flash': 15, 'kimi-k3': 25 },
    retrySeconds: 5,
  },
  deepseek: {
    ...hosted,
    label: 'DeepSeek',
    regions: only('https://api.deepseek.com', 'https://platform.deepseek.com/api_keys'),
    models: ['deepseek-flash'],
    keyVariable: 'DEEPSEEK_API_KEY',
    limits: { ...limits, maxPixels: 1300 * 1300 },
    noThinking: { thinking: { type: 'disabled' } },
  },
  dashscope: {
    ...hosted,
    label: 'Alibaba DashScope',
    regions: [
      {
        id: 'cn',
        baseUrl: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
        keyPage: 'https://bailian.console.aliyun.com',
      },
      {
        id: 'global',
        baseUrl: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1',
        keyPage: 'https://modelstudio.console.alibabacloud.com',
      },
    ],
    models: ['qwen3.7-plus'],
    keyVariable: 'DASHSCOPE_API_KEY',
    limits: { ...limits, maxPixels: 2_600_000, maxBytes: 7_000_000 },
    noThinking: { enable_thinking: false },
  },
  zhipu: {
    ...hosted,
    label: 'Zhipu GLM',
    regions: only('https://open.bigmodel.cn/api/paas/v4', 'https://open.bigmodel.cn/usercenter/apikeys'),
    models: ['glm-4.6v-flash'],
    keyVariable: 'ZHIPUAI_API_KEY',
    noThinking: { thinking: { type: 'disabled' } },
    concurrency: 2,
  },
  openai: {
    ...hosted,
    label: 'OpenAI',
    regions: only('https://api.openai.com/v1', 'https://platform.openai.com/api-keys'),
    models: ['gpt-5.4-mini'],
    keyVariable: 'OPENAI_API_KEY',
    limits: { ...limits, maxPixels: 2500 * 32 * 32 },
    tokenField: 'max_completion_tokens',
    // Its thinking is hidden, and so is Gemini's: both are silent while they think.
    waitSeconds: 20,
  },
  anthropic: {
    ...hosted,
    label: 'Anthropic',
    driver: 'anthropic',
    regions: only('https://api.anthropic.com', 'https://platform.claude.com/settings/keys'),
    models: ['claude-haiku-4-5'],
    keyVariable: 'ANTHROPIC_API_KEY',
    limits: { ...limits, maxSide: 1568, maxPixels: 1_150_000 },
  },
  openrouter: {
    ...hosted,
    label: 'OpenRouter',
    regions: only('https://openrouter.ai/api/v1', 'https://openrouter.ai/settings/keys'),
    models: ['qwen/qwen3.7-plus'],
    keyVariable: 'OPENROUTER_API_KEY',
    waitSeconds: 15,
  },
  gemini: {
    ...hosted,
    label: 'Google Gemini',
    regions: only('https://generativelanguage.googleapis.com/v1beta/openai', 'https://aistudio.google.com/apikey'),
    models: ['gemini-flash-latest'],
    keyVariable: 'GEMINI_API_KEY',
    maxTokens: 16_384,
    noThinking: { reasoning_effort: 'low' },
    waitSeconds: 20,
  },
  ollama: {
    ...selfRun,
    label: 'Ollama',
    regions: only('http://127.0.0.1:11434/v1'),
    noThinking: { reasoning_effort: 'none' },
  },
  lmstudio: { ...selfRun, label: 'LM Studio', regions: only('http://127.0.0.1:1234/v1') },
  llamacpp: {
    ...selfRun,
    label: 'llama.cpp',
    regions: only('http://127.0.0.1:8080/v1'),
    noThinking: { chat_template_kwargs: { enable_thinking: false } },
  },
  mmx: { ...minimax, label: 'MiniMax through mmx', driver: 'mmx', key: 'none', concurrency: 2 },
  searxng: { ...hosted, label: 'SearXNG', driver: 'searxng', key: 'optional', stream: false },
}

/** The kind `openai` at another address is some server that speaks its protocol, and gets what they all accept. */
export const openAiCompatible: Preset = { ...hosted, label: 'OpenAI-compatible' }
