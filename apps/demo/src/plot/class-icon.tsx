import type { VNode } from "preact";

const OUTLINES = ["M3 8a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "M8 2l6.2 11H1.8z", "M3.5 3.5h9v9h-9z"];

export function ClassIcon({ label }: { label: number }): VNode {
  return (
    <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
      <path d={OUTLINES[label]} fill={`var(--class-${label})`} />
    </svg>
  );
}
