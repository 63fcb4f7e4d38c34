// On a phone a table of sentences is too wide to read, so site.css stacks its cells. A table of figures scrolls instead.

import type { MarkdownRenderer } from "vitepress";

type Token = ReturnType<MarkdownRenderer["parse"]>[number];

const SENTENCE = /(?:\p{L}+,? ){6}/u;

/** Gives each cell of a table of sentences its column's heading, as `data-label`. */
export function labelCells(tokens: readonly Token[]): void {
  let headings: string[] = [];
  let cells: { cell: Token; text: string }[] = [];
  for (const [k, token] of tokens.entries()) {
    if (token.type === "th_open") headings.push(tokens[k + 1].content.replaceAll("`", ""));
    if (token.type === "td_open") cells.push({ cell: token, text: tokens[k + 1].content });
    if (token.type !== "table_close") continue;
    if (cells.some(({ text }) => SENTENCE.test(text)))
      for (const [place, { cell }] of cells.entries()) cell.attrSet("data-label", headings[place % headings.length]);
    headings = [];
    cells = [];
  }
}
