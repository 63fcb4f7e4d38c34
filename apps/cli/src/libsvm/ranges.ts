// svm-scale's ranges, and their file:
//
//     y                  only if the targets are scaled
//     lower upper
//     least most
//     x
//     lower upper
//     index least most   for each feature that varies

import { type CsrMatrix, formatGeneral, SvmError } from "@svm/core";
import { describe, MAX_SIZE } from "@svm/linalg";

export type Interval = readonly [least: number, most: number];

export interface Ranges {
  readonly target?: { readonly from: Interval; readonly onto: Interval };
  readonly onto: Interval;
  /** By rising index. A constant feature has none. */
  readonly features: ReadonlyMap<number, Interval>;
}

/** A row that leaves a feature out has a 0 there. */
export function featureRanges({ rows, indices, values }: CsrMatrix): Map<number, Interval> {
  const seen = new Map<number, { least: number; most: number; count: number }>();
  for (const [at, value] of values.entries()) {
    const feature = seen.get(indices[at]) ?? { least: value, most: value, count: 0 };
    if (feature.count++ === 0) seen.set(indices[at], feature);
    if (value < feature.least) feature.least = value;
    if (value > feature.most) feature.most = value;
  }
  const ranges = [...seen].map(([index, { least, most, count }]): [number, Interval] => [
    index,
    count < rows ? [Math.min(least, 0), Math.max(most, 0)] : [least, most],
  ]);
  return varying(ranges);
}

function varying(ranges: readonly [number, Interval][]): Map<number, Interval> {
  return new Map(ranges.filter(([, [least, most]]) => least < most).sort(([a], [b]) => a - b));
}

export function printRanges({ target, onto, features }: Ranges): string {
  const exact = (values: readonly number[]): string => values.map((value) => formatGeneral(value, 17)).join(" ");
  const lines = [
    ...(target ? ["y", exact(target.onto), exact(target.from)] : []),
    "x",
    exact(onto),
    ...Array.from(features, ([index, from]) => `${index} ${exact(from)}`),
  ];
  return `${lines.join("\n")}\n`;
}

export function parseRanges(text: string): Ranges {
  const lines = text
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  const refuse = (at: number, expected: string): SvmError => {
    const found = at < lines.length ? describe(lines[at]) : "the end of the file";
    return new SvmError(
      "INVALID_FILE",
      `line ${at + 1}: expected ${expected}, got ${found}. Give a file that -s saved.`,
    );
  };
  const numbers = (at: number, expected: string, accepts: (values: number[]) => boolean): number[] => {
    const values = (lines[at] ?? "").split(/\s+/).map(Number);
    if (values.every(Number.isFinite) && accepts(values)) return values;
    throw refuse(at, expected);
  };
  const interval = (at: number, mayBePoint: boolean): Interval => {
    const [least, most] = numbers(
      at,
      "a lower and an upper limit",
      ([a, b, ...rest]) => rest.length === 0 && (a < b || (mayBePoint && a === b)),
    );
    return [least, most];
  };

  const target = lines[0] === "y" ? { onto: interval(1, false), from: interval(2, true) } : undefined;
  const start = target ? 3 : 0;
  if (lines[start] !== "x") throw refuse(start, target ? '"x"' : '"x" or "y"');
  const onto = interval(start + 1, false);
  const features = new Map<number, Interval>();
  const isFeature = ([index, least, most, ...rest]: number[]): boolean =>
    Number.isInteger(index) &&
    index >= 0 &&
    index < MAX_SIZE &&
    !features.has(index) &&
    least <= most &&
    rest.length === 0;
  for (let at = start + 2; at < lines.length; at++) {
    if (lines[at] === "") continue;
    const [index, least, most] = numbers(at, "a new index, its least value and its largest", isFeature);
    features.set(index, [least, most]);
  }
  return { target, onto, features: varying([...features]) };
}
