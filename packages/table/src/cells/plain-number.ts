import type { Decimal } from "./numbers.js";

const MINUS = 45;
const POINT = 46;
const COMMA = 44;
const ZERO = 48;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
const EXPONENT = /^[eE][+-]?\d{1,2}$/;

/**
 * Reads the cells that programs write, which are most cells: -12, 3.25, 3,25 and 1.5e-07. It keeps its findings in fields,
 * since it runs for every cell and an object for each would double the time.
 */
export class PlainNumber {
  value = 0;
  /** Absent in a whole number. */
  mark: Decimal | undefined;
  /** Whether its mark could also part thousands, as in 1.234. */
  couldBeGrouped = false;
  hasExponent = false;

  /** Reads the cell from `start` up to `end`. False if it is any other cell. */
  read(text: string, start: number = 0, end: number = text.length): boolean {
    const from = text.charCodeAt(start) === MINUS ? start + 1 : start;
    let at = from;
    let digits = 0;
    let markAt = -1;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code < ZERO + 10) digits = 10 * digits + (code - ZERO);
      else if ((code === POINT || code === COMMA) && markAt < 0) markAt = at;
      else break;
    }
    const before = (markAt < 0 ? at : markAt) - from;
    const after = markAt < 0 ? 0 : at - markAt - 1;
    if (before < 1 || before > 15 || (markAt >= 0 && (after < 1 || after > 30))) return false;
    const startsWithZero = text.charCodeAt(from) === ZERO;
    // 007 may be a code, and -0 would not be written back as it came.
    if (markAt < 0 && startsWithZero && at > start + 1) return false;
    this.mark = markAt < 0 ? undefined : text.charCodeAt(markAt) === POINT ? "." : ",";
    this.couldBeGrouped = after === 3 && before <= 3 && !startsWithZero;
    this.hasExponent = at < end;
    if (this.hasExponent && (markAt < 0 || this.couldBeGrouped || !EXPONENT.test(text.slice(at, end)))) return false;
    // Up to 15 digits both numbers are exact, so their quotient is rounded correctly. Adding 0 turns −0 into 0.
    if (before + after <= 15 && !this.hasExponent)
      this.value = (from > start ? 0 - digits : digits) / POWERS_OF_TEN[after];
    else this.value = Number(this.mark === "," ? text.slice(start, end).replace(",", ".") : text.slice(start, end)) + 0;
    return true;
  }
}
