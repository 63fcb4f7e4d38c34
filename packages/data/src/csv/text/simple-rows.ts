// Most of a large file is lines of equal length with nothing unusual in them. Finding their cells' places, and making no
// string of a number, is much quicker than a full split.

import type { Block } from "./blocks.js";

/** Lines that are each one row. */
export interface SimpleRows extends Block {
  readonly count: number;
  /** Row after row, where each cell starts and ends in `text`, without its quotes. */
  readonly bounds: Int32Array;
}

const LF = 10;
const QUOTE = 34;

/** `undefined` unless every line has `width` cells, and any quotes enclose a whole cell with no quote or line end in it. */
export function splitSimpleRows(
  { text, line }: Block,
  count: number,
  separator: string,
  width: number,
): SimpleRows | undefined {
  if (separator === " " || count * width > text.length) return undefined;
  const mark = separator.charCodeAt(0);
  const bounds = new Int32Array(2 * count * width);
  for (let cell = 0, column = 0, at = 0; cell < bounds.length; cell += 2) {
    const isQuoted = text.charCodeAt(at) === QUOTE;
    const ending = isQuoted ? QUOTE : mark;
    bounds[cell] = isQuoted ? ++at : at;
    let code = text.charCodeAt(at);
    while (code !== ending && code !== LF && code !== QUOTE) code = text.charCodeAt(++at);
    bounds[cell + 1] = at;
    if (isQuoted && code !== QUOTE) return undefined;
    if (isQuoted) code = text.charCodeAt(++at);
    if (++column === width) column = 0;
    if (code !== (column === 0 ? LF : mark)) return undefined;
    at++;
  }
  return { text, line, count, bounds };
}

/** The trimmed text of a cell, counting row after row. */
export function cellAt({ text, bounds }: SimpleRows, cell: number): string {
  return text.slice(bounds[2 * cell], bounds[2 * cell + 1]).trim();
}
