// Warnings about the values in a later file that are unlike those in the training file.

import type { Spelling, TableColumn } from "@svm/core";
import { printWarnings } from "../terminal/print.js";
import { type FileTable, placeOf } from "./tables.js";

const DAY_MS = 86_400_000;
/** The most warnings with one code. A wide table could have thousands. */
const MOST_WARNINGS = 10;

/** `found` has the file's name for each of the model's columns. */
export function warnOfNewValues(
  table: readonly TableColumn[],
  spelling: Pick<Spelling, "formats"> | undefined,
  { rows, lines, dialect }: FileTable,
  found: ReadonlyMap<string, string>,
): void {
  const counts = new Map<string, number>();
  for (const column of table) {
    const name = found.get(column.name);
    if (!("range" in column || column.type === "category") || column.type === "time" || name === undefined) continue;
    const warn = (code: string, cause: string): void => {
      counts.set(code, (counts.get(code) ?? 0) + 1);
      if ((counts.get(code) ?? 0) <= MOST_WARNINGS)
        printWarnings([{ code, message: `${JSON.stringify(name)} ${cause}` }]);
    };
    const rowsWhere = (test: (cell: unknown) => boolean): number[] =>
      [...rows.keys()].filter((k) => (rows[k][name] ?? null) !== null && test(rows[k][name]));
    const some = (chosen: number[]): string =>
      `in ${chosen.length} of the rows, such as ${JSON.stringify(rows[chosen[0]][name])} on ${placeOf(lines, chosen[0])}`;

    if (column.type === "category") {
      const known = new Set(column.categories.flatMap((text) => [text.toLowerCase(), Number(text || NaN) || text]));
      const unseen = rowsWhere((cell) => !known.has(String(cell).toLowerCase()) && !known.has(Number(cell)));
      if (unseen.length > 0)
        warn(
          "UNSEEN_CATEGORY",
          `has a value that training never saw ${some(unseen)}. It counts as none of the known ones.`,
        );
      continue;
    }
    const unit = dialect?.formats?.[name]?.unit ?? "";
    if (/^[\p{L}°℃℉][^$]*$/u.test(unit) && !spelling?.formats?.[column.name]?.unit)
      warn("UNSEEN_UNIT", `is in ${unit}, and the training file named no unit. Check that it is the same.`);

    const [least, most] = column.range ?? [-Infinity, Infinity];
    const isDate = column.type === "date";
    const past = (share: number): number[] =>
      rowsWhere((cell) => {
        const value = isDate ? Date.parse(`${cell}`.replace(/T[\d:.]+$/, "$&Z")) / DAY_MS : Number(cell);
        return Math.max(least - value, value - most) > share * (most - least);
      });
    // Any new sample has a few values just outside the range, so those get no warning.
    const outside = past(0.1);
    if (outside.length === 0 || (4 * outside.length < rows.length && past(1).length === 0)) continue;
    const range = [least, most]
      .map((end) => (isDate ? new Date(end * DAY_MS).toJSON()?.slice(0, 10) : end))
      .join(" to ");
    const remedy = isDate ? "If later rows will have later dates" : "Check its units. If it only counts rows or time";
    warn(
      "OUTSIDE_TRAINING_RANGE",
      `lies well past its training range (${range}) ${some(outside)}. The model has seen nothing like them. ` +
        `${remedy}, train without it (--ignore).`,
    );
  }
}
