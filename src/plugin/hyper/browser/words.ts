const english = {
  theme: 'Theme of the hyper profile',
  themes: { 'hyper-ink': 'Ink', 'hyper-paper': 'Paper', dsh: 'dsh’s own' },
  unsaved: 'Not saved: the dsh-companion service does not answer.',
  textOnly: 'hyper’s model cannot see images',
  textOnlyHint: 'It gets a reading of each image instead.',
}

export type Words = typeof english

const chinese: Words = {
  theme: 'hyper 配置档的主题',
  themes: { 'hyper-ink': '墨色', 'hyper-paper': '纸色', dsh: '跟随 dsh' },
  unsaved: '未保存：dsh-companion 服务没有响应。',
  textOnly: 'hyper 的模型不能看图',
  textOnlyHint: '改为向它提供图片的识别结果。',
}

export function wordsFor(locale: string): Words {
  return locale.startsWith('zh') ? chinese : english
}
