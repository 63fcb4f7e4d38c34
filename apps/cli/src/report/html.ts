// Markup in which a user's text can only ever be text.

import { printable } from "../terminal/print.js";

/** Text that is already HTML. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Content = Markup | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === "object") return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return printable(String(content)).replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template whose values are escaped, unless they are `Markup`. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, k) => part + render(values[k])).join(""));
}

/** The first row and the first column are headings. It scrolls sideways if it is too wide. */
export function table(
  label: string,
  [header, ...rows]: readonly (readonly (string | Markup)[])[],
  kind: string = "",
): Markup {
  const cell = (content: string | Markup): Markup => (content instanceof Markup ? content : html`<td>${content}</td>`);
  return html`<div class="scroller" role="region" aria-label="${label}" tabindex="0"><table class="${kind}">
<thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
<tbody>${rows.map(([first, ...rest]) => html`<tr><th scope="row">${first}</th>${rest.map(cell)}</tr>\n`)}</tbody>
</table></div>`;
}
