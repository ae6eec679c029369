import { ChevronDown } from 'lucide-react'
import { RadioGroup, Switch as RadixSwitch } from 'radix-ui'
import { useId, type ComponentProps, type ReactNode } from 'react'
import { Row } from './layout.tsx'

interface ControlProps<Value> {
  label: string
  value: Value
  onChange: (value: Value) => void
}

interface ChoiceProps<Value> extends ControlProps<Value> {
  options: { value: Value; label: string }[]
}

export function Switch({ label, value, onChange }: ControlProps<boolean>): ReactNode {
  return (
    <RadixSwitch.Root className="switch" aria-label={label} checked={value} onCheckedChange={onChange}>
      <RadixSwitch.Thumb />
    </RadixSwitch.Root>
  )
}

export function SwitchRow({ hint, ...control }: ControlProps<boolean> & { hint?: string }): ReactNode {
  return (
    <Row title={control.label} hint={hint}>
      <Switch {...control} />
    </Row>
  )
}

export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {option.label}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}

export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): ReactNode {
  return (
    <span className="select">
      <select
        className="input"
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  )
}

interface FieldProps extends ControlProps<string>, Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  hint?: ReactNode
  /** Stands at the far end of the label's line. */
  aside?: ReactNode
}

export function Field({ label, hint, aside, onChange, ...input }: FieldProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <div className="row">
        <label className="grow" htmlFor={id}>
          {label}
        </label>
        {aside}
      </div>
      <input
        id={id}
        className="input"
        autoComplete="off"
        spellCheck={false}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onChange(event.target.value)}
        {...input}
      />
      {hint && (
        <p id={`${id}-hint`} className="hint">
          {hint}
        </p>
      )}
    </div>
  )
}

type SavedInputProps = ControlProps<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>

/** Reports on Enter or on leaving, so that half-typed values are never applied. */
export function SavedInput({ label, value, onChange, ...input }: SavedInputProps): ReactNode {
  const save = (field: HTMLInputElement): void => {
    if (field.value !== value && field.reportValidity()) onChange(field.value)
  }
  return (
    <input
      key={value}
      className="input"
      aria-label={label}
      spellCheck={false}
      defaultValue={value}
      onBlur={({ currentTarget: field }) => (field.validity.valid ? save(field) : (field.value = value))}
      onKeyDown={(event) => event.key === 'Enter' && save(event.currentTarget)}
      {...input}
    />
  )
}
