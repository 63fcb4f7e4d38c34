import { SvmError } from "@svm/linalg";
import { MAX_ROW_LENGTH } from "../../limits.js";

const BLOCK_LENGTH = 2 ** 20;

/** Whole lines, each ending in LF, of which the first is number `line`. */
export interface Block {
  readonly text: string;
  readonly line: number;
}

export function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}

/** The text after its first `count` lines. */
export function afterLines(text: string, count: number): string {
  let at = 0;
  for (let passed = 0; passed < count && at < text.length; passed++) at = text.indexOf("\n", at) + 1 || text.length;
  return text.slice(at);
}

/** Cuts text into blocks of about a megabyte, at places that don't depend on the pieces it came in. */
export class BlockCutter {
  /** The number of the next block's first line. */
  line = 1;
  #held = "";
  #endedInCr = false;
  readonly #skipLines: number;

  constructor(skipLines = 0) {
    this.#skipLines = skipLines;
  }

  *push(text: string): Generator<Block> {
    for (let from = 0; from < text.length; from += BLOCK_LENGTH) {
      const piece = text.slice(from, from + BLOCK_LENGTH);
      let rest = (this.#endedInCr && piece[0] === "\n" ? piece.slice(1) : piece).replace(/\r\n?/g, "\n");
      this.#endedInCr = piece.endsWith("\r");
      while (rest !== "") {
        const end = rest.indexOf("\n", BLOCK_LENGTH - this.#held.length) + 1;
        this.#held += end > 0 ? rest.slice(0, end) : rest;
        rest = end > 0 ? rest.slice(end) : "";
        if (this.#held.length > BLOCK_LENGTH + MAX_ROW_LENGTH) throw this.#tooLong();
        if (end > 0) yield* this.end();
      }
    }
  }

  *end(): Generator<Block> {
    // Joined files leave byte-order marks, fixed-width exports leave NULs, and DOS ends a file with Ctrl-Z.
    let text = this.#held.replaceAll("\ufeff", "").replaceAll("\0", "").replaceAll("\x1a", "");
    this.#held = "";
    if (!text.endsWith("\n")) text += "\n";
    const skipped = Math.max(0, this.#skipLines + 1 - this.line);
    const block = { text: afterLines(text, skipped), line: this.line + skipped };
    this.line += countOf("\n", text);
    if (block.text !== "") yield block;
  }

  #tooLong(): SvmError {
    const line = this.line + countOf("\n", this.#held.slice(0, -1));
    return new SvmError("TOO_LARGE", `line ${line} is over the limit of ${MAX_ROW_LENGTH} characters. Is this CSV?`);
  }
}
