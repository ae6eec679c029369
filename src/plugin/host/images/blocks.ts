import type { Block, ImageRef } from '../dsh.ts'

/** Every block that holds no others, at any depth. */
export function leaves(blocks: readonly Block[]): Block[] {
  return blocks.flatMap((block) => (block.type === 'tool-result' ? leaves(block.content) : block))
}

export function someLeaf(blocks: readonly Block[], test: (block: Block) => boolean): boolean {
  return blocks.some((block) => (block.type === 'tool-result' ? someLeaf(block.content, test) : test(block)))
}

/** Gives the same array back when `replace` has nothing for any leaf. */
export function replaceLeaves(blocks: Block[], replace: (block: Block) => Block[] | undefined): Block[] {
  const replaced = blocks.flatMap((block) => {
    if (block.type !== 'tool-result') return replace(block) ?? block
    const content = replaceLeaves(block.content, replace)
    return content === block.content ? block : { ...block, content }
  })
  return replaced.length === blocks.length && replaced.every((block, at) => block === blocks[at]) ? blocks : replaced
}

export function imagesIn(blocks: readonly Block[]): ImageRef[] {
  return leaves(blocks).flatMap((block) => (block.type === 'image' ? block.attachment : []))
}

export function textIn(blocks: readonly Block[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')
}
