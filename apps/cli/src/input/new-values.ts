// Warnings about the values in a later file that are unlike those in the training file.

import type { TableColumn } from "@svm/core";
import type { LaterFile } from "@svm/data/internal";
import type { Schema } from "@svm/table";
import { categoryFinder, cellReader, MissingWords } from "@svm/table/internal";
import { printWarnings } from "../terminal/print.js";
import { placeOf } from "./tables.js";

const DAY_MS = 86_400_000;
/** The most warnings with one code. A wide table could have thousands. */
const MOST_WARNINGS = 10;

export function warnOfNewValues(table: readonly TableColumn[], schema: Schema, file: LaterFile): void {
  const { rows, lines, dialect } = file.table;
  const words = new MissingWords(schema.spelling);
  const counts = new Map<string, number>();
  for (const [place, column] of table.entries()) {
    const name = file.found.get(column.name);
    const read = schema.columns[place];
    if (
      !("range" in column || column.type === "category") ||
      column.type === "time" ||
      name === undefined ||
      !read.type
    )
      continue;
    const warn = (code: string, cause: string): void => {
      counts.set(code, (counts.get(code) ?? 0) + 1);
      if ((counts.get(code) ?? 0) <= MOST_WARNINGS)
        printWarnings([{ code, message: `${JSON.stringify(name)} ${cause}` }]);
    };
    const values = rows.map((row) => row[name]).map(cellReader(read, words));
    const rowsWhere = <Value>(test: (value: Value) => boolean): number[] =>
      [...values.keys()].filter((k) => (values[k] ?? null) !== null && test(values[k] as Value));
    const some = (chosen: number[]): string =>
      `in ${chosen.length} of the rows, such as ${JSON.stringify(rows[chosen[0]][name])} on ${placeOf(lines, chosen[0])}`;

    if (column.type === "category") {
      const find = categoryFinder(column.categories);
      const unseen = rowsWhere((text: string) => find(text) === undefined);
      const cause = "has a value that training never saw, or saw too seldom to keep,";
      if (unseen.length > 0 && !column.strict)
        warn("UNSEEN_CATEGORY", `${cause} ${some(unseen)}. It counts as none of the known ones.`);
      continue;
    }
    const unit = dialect?.formats?.[name]?.unit ?? "";
    if (/^[\p{L}°℃℉][^$]*$/u.test(unit) && !read.format.unit)
      warn("UNSEEN_UNIT", `is in ${unit}, and the training file named no unit. Check that it is the same.`);

    if (column.trend === false) continue;
    const [least, most] = column.range ?? [-Infinity, Infinity];
    const isDate = column.type === "date";
    const past = (share: number): number[] =>
      rowsWhere((value: number) => Math.max(least - value, value - most) > share * (most - least));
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
