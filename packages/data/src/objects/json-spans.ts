// Finds where each object of JSON Lines or of a JSON array starts and ends. `JSON.parse` then reads it, but tells no line.

import { describe } from "@svm/linalg";
import { lineError } from "../at-line.js";

export interface JsonSpan {
  /** As `JSON.parse` can read it without loss. */
  readonly text: string;
  readonly line: number;
  /** Its keys, those of nested objects included. */
  readonly keys: number;
}

/** Passed over between objects. Joined files leave byte-order marks, JSON sequences a record separator, and DOS a Ctrl-Z. */
const BLANKS = " \t\r\n\ufeff\x1e\x1a\xa0";
const MAX_DEPTH = 100;

export function* jsonSpans(text: string): Generator<JsonSpan> {
  // Outside strings: what gives the structure, Python's words for numbers, and integers that a double may not hold.
  const tokens = /["{}[\]:\n]|\r(?!\n)|NaN|-?Infinity|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
  let at = 0;
  let line = 1;
  let isInArray = false;
  const skipBlanks = (): void => {
    for (; at < text.length && (BLANKS.includes(text[at]) || text[at] === ","); at++)
      if (text[at] === "\n" || (text[at] === "\r" && text[at + 1] !== "\n")) line++;
  };
  const readObject = (): JsonSpan => {
    const first = line;
    let done = "";
    let depth = 0;
    let keys = 0;
    tokens.lastIndex = at;
    do {
      const found = tokens.exec(text);
      if (!found) throw lineError(first, "the object that starts here is never closed. Is the file cut off?");
      const [token] = found;
      if (token === '"') tokens.lastIndex = closingQuote(text, found.index) + 1;
      else if (token === "{" || token === "[") depth++;
      else if (token === "}" || token === "]") depth--;
      else if (token === ":") keys++;
      else if (token.length === 1) line++;
      else if (!Number.isSafeInteger(Number(token))) {
        const word = token === "NaN" ? "null" : token.replace(/^-?\d+$/, '"$&"').replace("Infinity", "1e999");
        done += text.slice(at, found.index) + word;
        at = tokens.lastIndex;
      }
      if (depth > MAX_DEPTH)
        throw lineError(first, `the object that starts here is nested over ${MAX_DEPTH} deep, or never closed.`);
    } while (depth > 0);
    const span = { text: done + text.slice(at, tokens.lastIndex), line: first, keys };
    at = tokens.lastIndex;
    return span;
  };

  for (skipBlanks(); at < text.length; skipBlanks()) {
    if (text[at] === "{") yield readObject();
    else if (text[at] === (isInArray ? "]" : "[")) {
      at++;
      isInArray = !isInArray;
    } else if (/^(```|\/\/|#)/.test(text.slice(at, at + 3)))
      while (at < text.length && !"\r\n".includes(text[at])) at++;
    else {
      const found = describe(text.slice(at, at + 50).split(/[\r\n]/, 1)[0]);
      throw lineError(line, `expected an object for each row, such as {"size": 2}, got ${found}.`);
    }
  }
  if (isInArray) throw lineError(line, "the array is never closed. Is the file cut off?");
}

/** The columns of a valid object in the order of its text, with a nested key as user.age. */
export function* columnsOf({ text }: JsonSpan): Generator<string> {
  const tokens = /["{}[\]:]/g;
  // For each open object, what comes before its keys. Nothing within an array is a column.
  const prefixes: (string | undefined)[] = [];
  let lastString = "";
  let column: string | undefined;
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    const [token] = found;
    const prefix = prefixes.at(-1);
    if (token === '"') {
      tokens.lastIndex = closingQuote(text, found.index) + 1;
      lastString = text.slice(found.index, tokens.lastIndex);
    } else if (token === "{")
      prefixes.push(prefixes.length === 0 ? "" : prefix === undefined ? undefined : `${column}.`);
    else if (token === "[") prefixes.push(undefined);
    else if (token !== ":") prefixes.pop();
    else if (prefix !== undefined) {
      column = prefix + JSON.parse(lastString);
      yield column;
    }
  }
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let slashes = 0;
    while (text[at - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return at;
  }
  return text.length;
}
