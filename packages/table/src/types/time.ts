// Times of day and durations, in seconds.

import { describe, oneOf, remedy } from "@svm/linalg";
import { inferPairUnit, type PairUnit, readTime } from "../cells/times.js";
import { textOf } from "../cells/values.js";
import type { Claim, ColumnType, Evidence } from "./column-type.js";

export interface TimeFormat {
  /** What the 12 of a time such as 12:30 counts. With "unknown", times in any other form are refused. */
  readonly pairs?: PairUnit;
}

/** Alone, 500m is as likely to be metres as minutes. */
const SURELY_TIME = /\d:\d|\d ?([dhs]|min|[ap]\.?m)|^\s*P/i;

export const TIME: ColumnType<"quantity", TimeFormat> = {
  gives: "quantity",
  formatRules: { pairs: oneOf("hours", "minutes", "unknown") },
  read(cell, { pairs }) {
    const seconds = typeof cell === "string" ? readTime(cell.trim(), pairs) : NaN;
    return Number.isFinite(seconds) ? seconds : undefined;
  },
  expected: ({ pairs }) =>
    pairs === "unknown"
      ? "a time such as 45:10 (whether that counts hours or minutes is not known)"
      : "a time of day or a duration, such as 14:05, 1:02:30 or 1h 30min",
};

export function claimTime({ name, values, given, isForced }: Evidence<TimeFormat>): Claim<TimeFormat> | undefined {
  const cells = values();
  const isTime = (cell: unknown): boolean => typeof cell === "string" && SURELY_TIME.test(cell) && /\d/.test(cell);
  if (!isForced && !cells.some(isTime)) return undefined;
  if (given.pairs) return { format: { pairs: given.pairs } };
  const { pairs, isGuess } = inferPairUnit([...new Set(cells)].map(textOf));
  const doubt = {
    code: "AMBIGUOUS_TIME",
    row: 0,
    cause: `In ${describe(name)}, times such as 12:30 were read as hours and minutes.`,
    remedies: [remedy("If they are minutes and seconds, write them as 0:12:30")],
  };
  return { format: { pairs }, doubts: isGuess ? [doubt] : [] };
}
