import { describe, isRecord, SvmError } from "@svm/linalg";
import { lineError, lineWarning } from "../at-line.js";
import type { TextOrBytes } from "../text.js";
import { wholeText } from "../whole-text.js";
import { columnsOf, type JsonSpan, jsonSpans } from "./json-spans.js";
import { inOrder, missingWordsOf, TableBuilder, type TableData, type TableOptions } from "./table.js";

/** Reads JSON Lines, or a JSON array of objects. Each object is a row. */
export function parseJsonl(input: TextOrBytes, options: TableOptions = {}): TableData & { readonly lines: number[] } {
  const builder = new TableBuilder(missingWordsOf("parseJsonl", options));
  const { text, warnings } = wholeText(input, options.encoding);
  const names = new Set<string>();
  let last: unknown;
  for (const span of jsonSpans(text)) {
    last = parseObject(span);
    const { width } = builder;
    builder.add(last, span.line);
    if (builder.width > width) for (const name of columnsOf(span)) names.add(name);
  }
  const { columns: found, rows, lines } = builder.table();
  const columns = inOrder(found, [...names]);
  if (!lines) throw new SvmError("INVALID_FILE", "There are no rows: the input has no object.");
  if (rows.length === 1 && holdsTable(last as object)) {
    const cause = "the file is one object that holds a whole table. Save an array with an object for each row";
    throw lineError(lines[0], `${cause}, as pandas does with orient="records".`);
  }
  return { columns, rows, lines, warnings: [...warnings, ...rareKeyWarnings(columns, rows, lines)] };
}

function parseObject({ text, line, keys }: JsonSpan): unknown {
  let object: unknown;
  try {
    object = JSON.parse(text);
  } catch (error) {
    const start = describe(text.slice(0, 200).replace(/\s+/g, " "));
    throw lineError(line, `the object ${start} is not valid JSON (${(error as Error).message}).`);
  }
  if (countKeys(object) < keys) throw lineError(line, "the object that starts here has a key twice. Keep one.");
  return object;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const entries: unknown[] = Array.isArray(value) ? value : Object.values(value);
  let count = entries === value ? 0 : entries.length;
  for (const entry of entries) if (typeof entry === "object") count += countKeys(entry);
  return count;
}

/** As `{ "data": [{ … }] }`, or by columns as `{ "size": { "0": 2 } }` or `{ "size": [2, 3], "colour": [ … ] }`. */
function holdsTable(object: object): boolean {
  const values = Object.values(object);
  const lengths = new Set(values.map((value) => (Array.isArray(value) ? value.length : -1)));
  return (
    values.some((value) => Array.isArray(value) && typeof value[0] === "object" && value[0] !== null) ||
    (values.length > 0 && values.every((value) => isRecord(value) && "0" in value)) ||
    (values.length > 1 && lengths.size === 1 && !lengths.has(-1))
  );
}

/** A row that has a key of its own and lacks one that all the others have has probably misspelt it. */
function rareKeyWarnings(columns: string[], rows: TableData["rows"], lines: number[]): TableData["warnings"] {
  const counts = new Map<string, number>();
  for (const row of rows) for (const name in row) counts.set(name, (counts.get(name) ?? 0) + 1);
  const few = Math.max(1, rows.length / 100);
  const usual = columns.filter((name) => (counts.get(name) ?? 0) >= rows.length - few);
  if (rows.length < 4) return [];
  for (const [k, row] of rows.entries()) {
    const rare = Object.keys(row).find((name) => (counts.get(name) ?? 0) <= few);
    const lacking = rare === undefined ? undefined : usual.find((name) => !Object.hasOwn(row, name));
    if (lacking === undefined) continue;
    const cause = `this object has the key ${describe(rare)} and lacks ${describe(lacking)}, unlike the others. Is it misspelt?`;
    return [lineWarning("RARE_KEY", lines[k], cause)];
  }
  return [];
}
