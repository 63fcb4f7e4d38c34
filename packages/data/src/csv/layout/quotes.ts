// Tab-separated files are often written with no quoting at all, so that a cell may start with a quote and never close it.

import type { CsvOptions } from "../options.js";
import { type Block, countOf } from "../text/blocks.js";

/** In a file that quotes its cells, one that is broken among more than this many is a fault. */
const MOST_QUOTED = 10;

/**
 * Whether a cell opens a quote that it does not close, though no cell runs on into the next line, since each line is a whole row.
 * A line with no tab is a whole row only where the caller says that tabs separate the cells and there is no header.
 */
export function areQuotesText(blocks: readonly Block[], { separator, header }: CsvOptions): boolean {
  if ((separator ?? "\t") !== "\t" || !blocks.some(({ text }) => /(^|\t) *"/m.test(text))) return false;
  let tabs = 0;
  let unclosed = 0;
  let quoted = 0;
  let others = 0;
  for (const line of linesOf(blocks)) {
    const count = countOf("\t", line);
    tabs ||= count;
    if (count !== tabs) return false;
    for (const cell of line.includes('"') ? line.split("\t") : []) {
      const bare = cell.trim().replace(/(?!^)""/g, "");
      if (/^"[^"]*"$/.test(bare)) quoted++;
      else if (/^"[^"]*$/.test(bare)) unclosed++;
      else if (bare.includes('"')) others++;
    }
  }
  return (
    (tabs > 0 || (separator === "\t" && header === false)) &&
    unclosed > 0 &&
    quoted <= MOST_QUOTED * (unclosed + others)
  );
}

function* linesOf(blocks: readonly Block[]): Generator<string> {
  for (const { text } of blocks) yield* text.split("\n").filter((line) => /\S/.test(line));
}
