import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { findText } from '../../../../src/service/pixels/find-text.ts'
import { readBoxes } from '../../../../src/service/pixels/grounding.ts'

describe('readBoxes', () => {
  const sent = { width: 560, height: 280, region: { x: 0, y: 3000, width: 2000, height: 1000 } }
  it.each([
    ['qwen3-vl-plus', '```json\n[{"bbox_2d": [100, 200, 300, 600], "label": "cat"}]\n```'],
    ['Qwen/Qwen2.5-VL-72B', '[{"bbox_2d": [56, 56, 168, 168]}]'],
    ['qwen2.5vl:7b', '[{"bbox_2d": [56, 56, 168, 168]}]'],
    ['qwen2-vl', '<|box_start|>(100,200),(300,600)<|box_end|>'],
    ['glm-4.5v', 'It is at <|begin_of_box|>[[100,200,300,600]]<|end_of_box|>.'],
    ['gemini-3-flash', '[{"box_2d": [200, 100, 600, 300]}]'],
    ['gemini-3-flash', '[200, 100, 600, 300]'],
    ['an-alias', '[{"box_2d": [200, 100, 600, 300]}]'],
    ['other', '[{"bbox_2d": [0.1, 0.2, 0.3, 0.6]}]'],
    ['other', '[{"bbox_2d": [300, 600, 100, 200]}]'],
  ])('translates %s saying %s', (model, answer) => {
    expect(readBoxes(answer, model, sent, 'cat')).toEqual([
      { box: { x: 200, y: 3200, width: 400, height: 400 }, label: 'cat' },
    ])
  })

  it('gives each box its own label, and none for an empty answer', () => {
    const answer = '[{"label":"a","bbox_2d":[0,0,10,10]},{"bbox_2d":[20,20,30,30],"label":"b"},{"bbox_2d":[0,0,0,0]}]'
    expect(readBoxes(answer, 'm', sent, 'x').map(({ label }) => label)).toEqual(['a', 'b'])
    expect(readBoxes('[]', 'm', sent, 'x')).toEqual([])
  })

  it('never leaves the region', () => {
    const corners = fc.array(fc.integer({ min: -500, max: 3000 }), { minLength: 4, maxLength: 4 })
    const inside = ({ box }) => box.x >= 0 && box.y >= 3000 && box.x + box.width <= 2000 && box.y + box.height <= 4000
    const property = fc.property(corners, fc.string(), (numbers, noise) =>
      readBoxes(noise + JSON.stringify(numbers), 'm', sent, 'x').every(inside),
    )
    expect(fc.check(property, { seed: 7 }).counterexample).toBeNull()
  })
})

describe('findText', () => {
  const lines = ['Autosave location', 'Save as', 'save', '保存文件：a.txt', 'err0r 1O4'].map((text, row) => ({
    text,
    confidence: 1,
    words: [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => ({
      text: word,
      x: 100 + index * 10,
      width: word.length * 10,
    })),
    box: { x: 100, y: row * 20, width: text.length * 10, height: 16 },
  }))
  const labels = (target, insideWords = false) => findText(lines, target, insideWords).map(({ label }) => label)

  it('puts the exact spelling first, and looks inside words only as a last resort', () => {
    expect(labels('Save', true)).toEqual(['Save as', 'save'])
    expect(labels('cat')).toEqual([])
    expect(labels('cat', true)).toEqual(['Autosave location'])
  })

  it('sees past width, spaces and look-alike characters', () => {
    expect(labels('文件: a')).toEqual(['保存文件：a.txt'])
    expect(labels('error 104')).toEqual(['err0r 1O4'])
    expect(labels('error 105')).toEqual([])
  })

  it('boxes the match, not its line', () => {
    expect(findText(lines, 'location', false)[0].box).toEqual({ x: 190, y: 0, width: 80, height: 16 })
  })
})
