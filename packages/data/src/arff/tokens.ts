import { describe } from "@svm/linalg";
import { lineError } from "../at-line.js";

/** A word, or a quoted string without its quotes. `{`, `}`, `,` and `?` have their meaning only when they are bare. */
export interface Token {
  readonly text: string;
  readonly isBare: boolean;
}

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };

/** The tokens of a line, up to its comment. As in Weka, blanks part them as commas do. */
export function tokensOf(text: string, line: number): Token[] {
  const tokens: Token[] = [];
  const starts = /[{},%'"]|[^\s{},%'"][^\s{},%]*/g;
  for (let found = starts.exec(text); found && found[0] !== "%"; found = starts.exec(text)) {
    const [word] = found;
    if (word !== "'" && word !== '"') {
      tokens.push({ text: word, isBare: true });
      continue;
    }
    let end = found.index + 1;
    while (end < text.length && text[end] !== word) end += text[end] === "\\" ? 2 : 1;
    if (end >= text.length)
      throw lineError(line, `the quote in ${describe(text.slice(found.index))} is never closed. Is the file cut off?`);
    const unescaped = text
      .slice(found.index + 1, end)
      .replace(/\\(u001E|.)/gi, (_, letter: string) => (letter.length > 1 ? "\x1e" : (ESCAPES[letter] ?? letter)));
    tokens.push({ text: unescaped, isBare: false });
    starts.lastIndex = end + 1;
  }
  return tokens;
}

export function isMark(token: Token | undefined, mark: string): boolean {
  return token?.isBare === true && token.text === mark;
}
