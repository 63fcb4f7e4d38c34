import { describe, remedy } from "@svm/linalg";
import { defaultTarget, type SchemaOptions } from "@svm/table";
import { nameMatcher, TextReader } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { toCsvData } from "../csv/parse.js";
import { asNumbers, cellsOf, type FileOptions, type FileTable, type RawTable } from "./open.js";

/** What the user says of the columns, by their names in the file. */
export interface TrainingChoices extends Pick<SchemaOptions, "target" | "group" | "ignore" | "types"> {
  /** The column that puts the rows in order. */
  readonly time?: string;
  /** Whether the target may hold classes. True unless given. */
  readonly mayBeClasses?: boolean;
}

/** Enough rows to tell messages from labels. They are evenly spread, since the file may be sorted by its label. */
const SAMPLE_ROWS = 2000;

/** `defaultTarget`, before the cells are read. */
export function likelyTarget(raw: RawTable): string | undefined {
  const { columns } = raw;
  if (!("cells" in raw)) return defaultTarget({ rows: [], columns, target: raw.target });
  const { cells, lines, dialect } = raw;
  const count = dialect.header ? 0 : Math.min(lines.length, SAMPLE_ROWS);
  const rows = Array.from({ length: count }, (_, k) => {
    const row = Math.floor((k * lines.length) / count);
    return Object.fromEntries(columns.map((name, column) => [name, cells[column].at(row)]));
  });
  return defaultTarget({ rows, columns, dialect });
}

/** Reads the cells for `trainModel`. `hasTextLabels`: the target looks like numbers, but as numbers would lose labels. */
export function readForTraining(
  raw: RawTable,
  options: FileOptions,
  choices: TrainingChoices,
): { table: FileTable; hasTextLabels: boolean } {
  const { target, group, time, ignore = [], types = {}, mayBeClasses = true } = choices;
  if (!("cells" in raw)) {
    if (target === undefined || !raw.columns.includes(target)) return { table: raw, hasTextLabels: false };
    const cells = cellsOf(raw, target);
    const labels = types[target] === "category" ? cells : asNumbers(cells);
    for (const [k, row] of raw.rows.entries()) row[target] = labels[k];
    return { table: raw, hasTextLabels: false };
  }
  const typed = Object.keys(types);
  const numbers = typed.filter((name) => types[name] === "number");
  // A column of times is read as dates or numbers, even if the model is not to learn from it.
  const text = [...ignore, ...typed.filter((name) => types[name] !== "number")].filter((name) => name !== time);
  const labels = [mayBeClasses ? target : undefined, group].filter((name) => name !== undefined);
  const reader = new TextReader(raw.columns, { ...options, numbers, text, labels });
  const table = toCsvData(raw, reader);
  for (const column of nameMatcher(numbers)(raw.columns).values()) {
    const stray = table.warnings.find((warning) => warning.code === "STRAY_VALUE" && warning.column === column);
    if (!stray || table.rows.some((row) => row[column] !== null)) continue;
    const cell = raw.cells[raw.columns.indexOf(column)].at(raw.lines.indexOf(stray.line as number));
    const cause = `${describe(column)} is to be read as numbers, but has none, only values such as ${describe(cell)}.`;
    throw lineError(stray.line as number, cause, remedy("Take it off the numeric columns", "numbers"));
  }
  return { table, hasTextLabels: target !== undefined && reader.textLabels.has(target) };
}
