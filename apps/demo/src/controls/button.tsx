import type { ComponentChildren, VNode } from "preact";

interface ButtonProps {
  readonly isEnabled: boolean;
  readonly isPrimary?: boolean;
  readonly children: ComponentChildren;
  onClick(): void;
}

/** A button that is not always of use. With the attribute `disabled`, it would drop the keyboard's focus. */
export function Button({ isEnabled, isPrimary, children, onClick }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={isPrimary ? "primary" : undefined}
      aria-disabled={!isEnabled}
      onClick={() => isEnabled && onClick()}
    >
      {children}
    </button>
  );
}
