import type { VNode } from "preact";
import { useId } from "preact/hooks";

interface TextFieldProps {
  readonly label: string;
  readonly placeholder: string;
  readonly value: string;
  /** Called on Enter or on leaving the field. */
  onChange(value: string): void;
}

export function TextField({ label, placeholder, value, onChange }: TextFieldProps): VNode {
  const id = useId();
  return (
    <div class="choice">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        placeholder={placeholder}
        defaultValue={value}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </div>
  );
}
