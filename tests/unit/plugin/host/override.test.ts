import { expect, test } from 'vitest'
import { override } from '../../../../src/plugin/host/override.ts'

class Greeter {
  greet() {
    return 'hello'
  }
}

test('the undo leaves the object as it was', () => {
  const greeter = new Greeter()
  const undo = override(greeter, 'greet', (original) => () => `${original()}!`)
  expect(greeter.greet()).toBe('hello!')
  undo()
  expect(Object.getOwnPropertyNames(greeter)).toEqual([])
})

test("the undo removes our change and keeps another plugin's that came after it", () => {
  const greeter = new Greeter()
  const undo = override(greeter, 'greet', (original) => () => `${original()}!`)
  const ours = greeter.greet.bind(greeter)
  greeter.greet = () => `${ours()}?`
  undo()
  expect(greeter.greet()).toBe('hello?')
})
