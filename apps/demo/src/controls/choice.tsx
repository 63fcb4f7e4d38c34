import type { VNode } from "preact";
import { useId } from "preact/hooks";

interface ChoiceProps<Value extends string> {
  readonly label: string;
  /** The text for each value. */
  readonly choices: Readonly<Record<Value, string>>;
  readonly value: Value;
  onChange(value: Value): void;
}

export function Choice<Value extends string>({ label, choices, value, onChange }: ChoiceProps<Value>): VNode {
  const id = useId();
  return (
    <div class="choice">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
        {Object.entries<string>(choices).map(([name, text]) => (
          <option key={name} value={name}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}
