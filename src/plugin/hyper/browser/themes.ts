/** Surfaces run from the page outwards, and inks from the strongest to the faintest. */
interface Palette {
  page: string
  sidebar: string
  field: string
  raised: string
  hover: string
  pressed: string
  ink: string
  softInk: string
  quietInk: string
  faintInk: string
  accent: string
  accentHover: string
  accentWash: string
  bubble: string
  error: string
}

const ink: Palette = {
  page: '#1c1a17',
  sidebar: '#161412',
  field: '#272420',
  raised: '#302c27',
  hover: '#38332d',
  pressed: '#453f38',
  ink: '#efe9df',
  softInk: '#cfc7ba',
  quietInk: '#b0a798',
  faintInk: '#968d7f',
  accent: '#3fb8a8',
  accentHover: '#62cdbf',
  accentWash: '#1e3a36',
  bubble: '#233430',
  error: '#f28b7d',
}

const paper: Palette = {
  page: '#faf6ee',
  sidebar: '#f2ecdf',
  field: '#fffdf8',
  raised: '#f0eadc',
  hover: '#eae3d3',
  pressed: '#e0d8c5',
  ink: '#27231d',
  softInk: '#4f483d',
  quietInk: '#685f52',
  faintInk: '#7a7163',
  accent: '#0b7368',
  accentHover: '#085c53',
  accentWash: '#d3e8e1',
  bubble: '#e1eee6',
  error: '#b3301f',
}

/** dsh's tokens, without `--dsw-`, by the colour that they take. Any other keeps dsh's value for light or dark. */
const TOKENS: Record<keyof Palette, string[]> = {
  page: ['alias-bg-base', 'alias-bg-layer-1', 'alias-label-primary-foreground', 'alias-label-primary-inverted'],
  sidebar: ['specific-sidebar-fill', 'alias-markdown-code-block', 'alias-markdown-code-segment-unselected'],
  field: [
    'specific-input-major',
    'specific-menu',
    'alias-bg-layer-2',
    'alias-bg-layer-3',
    'alias-button-elevated-fill',
    'alias-button-floating-fill',
    'alias-markdown-code-segment-selected',
  ],
  raised: [
    'specific-selector',
    'specific-tip',
    'alias-bg-module-platform',
    'alias-bg-multi-select',
    'alias-markdown-code-block-banner',
    'alias-markdown-inline-code',
    'alias-markdown-placeholder',
    'alias-markdown-citation',
    'alias-markdown-tag',
  ],
  hover: [
    'specific-sidebar-nav-item-hover',
    'alias-button-floating-hover',
    'alias-button-ghost-active-fill',
    'alias-interactive-bg-hover-solid',
  ],
  pressed: [
    'specific-sidebar-nav-item-active',
    'alias-bg-overlay',
    'alias-button-ghost-active-hover',
    'alias-button-primary-dimmed',
    'alias-label-dimmed',
    'alias-scrollbar-bg-l1',
    'alias-scrollbar-bg-l2',
  ],
  ink: ['alias-label-primary', 'alias-label-primary-bluish', 'alias-label-primary-dimmed', 'alias-brand-text'],
  softInk: ['alias-label-secondary', 'alias-button-contrast-fill'],
  quietInk: ['alias-label-tertiary'],
  faintInk: ['alias-label-caption', 'alias-scrollbar-hover-l1', 'alias-scrollbar-hover-l2'],
  accent: [
    'alias-brand-primary',
    'alias-button-primary-fill',
    'alias-button-info-fill',
    'alias-state-business-primary',
    'static-deepseek-500',
  ],
  accentHover: ['alias-button-primary-hover', 'alias-button-info-hover'],
  accentWash: [
    'specific-bubble-highlight',
    'specific-sidebar-nav-item-active-accent',
    'alias-state-business-tertiary',
    'static-deepseek-200',
  ],
  bubble: ['specific-bubble'],
  error: ['alias-state-error-primary'],
}

export interface Theme {
  id: string
  colorScheme: 'dark' | 'light'
  tokens: Record<string, string>
}

function tokensOf(palette: Palette): Theme['tokens'] {
  return Object.fromEntries(
    Object.entries(TOKENS).flatMap(([role, names]) =>
      names.map((name) => [`--dsw-${name}`, palette[role as keyof Palette]]),
    ),
  )
}

export const themes: Theme[] = [
  { id: 'hyper-ink', colorScheme: 'dark', tokens: tokensOf(ink) },
  { id: 'hyper-paper', colorScheme: 'light', tokens: tokensOf(paper) },
]
