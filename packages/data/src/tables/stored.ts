// A table from a format that stores its values with their types, as Parquet does.

import { MissingWords, type NamedRows, type Words, withDeclaredValues } from "@svm/table/internal";
import { type Cell, inOrder, type TableData, tableFromObjects, toCell } from "../objects/table.js";

export interface StoredTable {
  readonly objects: readonly Readonly<Record<string, unknown>>[];
  /** In the file's order. */
  readonly names: readonly string[];
  readonly categorical: readonly string[];
  /** The columns that hold pandas' index. */
  readonly index: readonly string[];
}

export interface DeclaredTable extends TableData, Pick<NamedRows, "categories"> {
  /** The column that the file names as its rows' time. */
  readonly time?: string;
}

const UNNAMED_INDEX = /^__index_level_(\d+)__$/;
/** With fewer different dates the rows cannot be split by time. */
const FEWEST_TIMES = 20;

/** `expected` are the names that the caller knows the columns by. */
export function readStored(stored: StoredTable, words: Words, expected: readonly string[] = []): DeclaredTable {
  const { objects, names, categorical, index } = stored;
  const table = tableFromObjects(objects, words);
  const { rows } = table;
  const categories = new Map<string, (number | string | boolean)[]>();
  for (const name of categorical.filter((name) => table.columns.includes(name))) {
    const texts = [...new Set(objects.map((object) => object[name]))].filter((value) => typeof value === "string");
    const own = new MissingWords(withDeclaredValues(words, [texts]));
    const cells = objects.map((object) => toCell(object[name], own));
    for (const [k, row] of rows.entries()) row[name] = cells[k];
    categories.set(
      name,
      [...new Set(cells)].filter((cell) => cell !== null),
    );
  }
  const columns = inOrder(table.columns, names);
  let time: string | undefined;
  for (const name of index.filter((name) => columns.includes(name))) {
    const holdsDates = objects.every((object) => object[name] instanceof Date);
    const level = expected.includes(name) ? undefined : UNNAMED_INDEX.exec(name)?.[1];
    // As in the CSV file that pandas would write. Rows' numbers, such as a filter or a join leaves, say nothing.
    const plain = level === undefined ? name : `column${Number(level) + 1}`;
    const isCount =
      level !== undefined && rows.every((row) => typeof row[name] === "number") && !expected.includes(plain);
    const renamed = plain !== name && columns.includes(plain) ? name : plain;
    if (holdsDates && new Set(rows.map((row) => row[name])).size >= FEWEST_TIMES) time ??= renamed;
    if (renamed === name && !isCount) continue;
    columns.splice(columns.indexOf(name), 1, ...(isCount ? [] : [renamed]));
    categories.delete(name);
    for (const [k, { [name]: cell, ...rest }] of rows.entries())
      rows[k] = isCount ? rest : { ...rest, [renamed]: cell as Cell };
  }
  return { ...table, columns, categories, time };
}
