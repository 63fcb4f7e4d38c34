// The warnings about rows that are unlike those in the training file.

import type { AnyModel, RowFlag } from "@svm/core";
import { type Dataset, withLineNumbers } from "../input/dataset.js";
import { placeOf } from "../input/tables.js";
import { printWarnings } from "../terminal/print.js";
import { columnName } from "./importance.js";

/** The most warnings with one code. A wide table could have thousands. */
const MOST_WARNINGS = 10;
const LISTED_ROWS = 10;

const ADVICE: Readonly<Record<RowFlag["code"], string>> = {
  OUTSIDE_TRAINING_RANGE: "Check its units. If it only counts rows or time, train without it (--ignore).",
  UNSEEN_CATEGORY: "Such a value counts as none of the known ones.",
  UNSEEN_UNIT: "Check that the unit is the same.",
  NO_KNOWN_TERMS: "The prediction owes nothing to such a text. Check it by hand, or train on some.",
};

/** One warning for each column and code, with the first of its flags in full. `known` spares checking the rows again. */
export function warnOfFlags(model: AnyModel, data: Dataset, known?: readonly RowFlag[]): void {
  const { X, lines, dialect } = data;
  const groups = new Map<string, RowFlag[]>();
  for (const flag of known ?? withLineNumbers(data, () => model.checkRows(X, { dialect }))) {
    const key = `${flag.code} ${flag.column}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(flag);
  }
  const counts = new Map<string, number>();
  for (const flags of groups.values()) {
    const [{ code, column, message }] = flags;
    counts.set(code, (counts.get(code) ?? 0) + 1);
    if ((counts.get(code) ?? 0) > MOST_WARNINGS) continue;
    const places = flags.slice(0, LISTED_ROWS).map(({ row }) => lines?.[row] ?? row);
    const listed = `${lines ? "lines" : "rows"} ${places.join(", ")}${flags.length > LISTED_ROWS ? ", …" : ""}`;
    const finding =
      typeof column === "number" ? message.replace(/\d+/, () => JSON.stringify(columnName(data, column))) : message;
    const first = `${finding.slice(0, -1)} on ${placeOf(lines, flags[0].row)}.`;
    const extent = flags.length > 1 ? ` This flags ${flags.length} rows (${listed}).` : "";
    printWarnings([{ code, message: `${first}${extent} ${ADVICE[code]}` }]);
  }
}
