// Small pieces that several cards of "Your data" share.

import type { VNode } from "preact";
import { figure } from "../format.js";
import type { Excerpt } from "./messages.js";

export function ExcerptTable({ label, caption, columns, cells }: Excerpt & { label: string; caption: string }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="scroller" aria-label={label} tabIndex={0}>
      <table class="preview">
        <caption>{caption}</caption>
        <tbody>
          <tr>
            {columns.map((column, k) => (
              <th key={k} scope="col">
                {column}
              </th>
            ))}
          </tr>
          {cells.map((row, r) => (
            <tr key={r}>
              {row.map((cell, k) => (
                <td key={k}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

/** As a `ref`. On a phone, what a button brings up is often below the edge of the screen. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function Notices({ warnings = [], failure }: { warnings?: readonly string[]; failure?: string }): VNode {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="notice">
          {warning}
        </p>
      ))}
      {failure && (
        <p key={failure} class="notice" role="alert" ref={reveal}>
          {failure}
        </p>
      )}
    </>
  );
}

interface BarsProps {
  readonly entries: readonly { readonly name: string; readonly value: number }[];
  /** Unless given, small values get three decimals. */
  readonly format?: (value: number) => string;
}

function withDecimals(value: number): string {
  return value
    .toFixed(3)
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
}

/** A bar for each value, in another colour if it is negative. */
export function Bars({ entries, format }: BarsProps): VNode {
  const largest = Math.max(...entries.map(({ value }) => Math.abs(value))) || 1;
  const textOf = format ?? (largest < 100 ? withDecimals : figure);
  return (
    <dl class="bars">
      {entries.map(({ name, value }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class={value < 0 ? "negative" : undefined} style={{ "--length": Math.abs(value) / largest }}>
            {textOf(value)}
          </dd>
        </div>
      ))}
    </dl>
  );
}
