// Objects as the rows of a table. JSON, ARFF and Parquet all come through here, so that their cells mean what a CSV file's do.

import { checkOptions, describe, isList, isRecord, SvmError } from "@svm/linalg";
import { type FileWarning, MissingWords, plainText, STRINGS, type Words } from "@svm/table/internal";
import { lineError } from "../at-line.js";
import { ENCODING } from "../encoding.js";
import { checkColumns, checkMemory } from "../limits.js";

/** `null` is a missing value. Dates are ISO 8601 text. An array is a vector, or a row's labels. */
export type Cell = number | string | boolean | null | readonly (number | string | boolean | null)[];

/** Rows of named cells. The result of `parseCsv` is one too. */
export interface TableData {
  /** In order of first appearance. */
  readonly columns: string[];
  /** A row lacks the keys that its object lacked. */
  readonly rows: Record<string, Cell>[];
  /** Each row's first line in its file, from 1, if the file is text. */
  readonly lines?: number[];
  readonly warnings: FileWarning[];
}

/** For `parseJsonl` and `parseArff`. */
export interface TableOptions extends Words {
  /** A `TextDecoder` label. A byte-order mark overrules it. */
  readonly encoding?: string;
}

const MAX_DEPTH = 20;
/** The memory is checked after every so many. */
const CHECKED_CHARACTERS = 2 ** 24;
/** A nested key's name repeats its parents', so a long one is multiplied by its children. */
const LONGEST_PREFIX = 1000;

export function missingWordsOf(owner: string, options: TableOptions): MissingWords {
  return new MissingWords(checkOptions(owner, options, { missing: STRINGS, notMissing: STRINGS, encoding: ENCODING }));
}

/** Flattens nested objects to columns such as `user.age`, and reads dates, BigInts and words for no value. */
export function tableFromObjects(objects: readonly object[], options: Words = {}): TableData {
  const builder = new TableBuilder(missingWordsOf("tableFromObjects", options));
  if (!Array.isArray(objects))
    throw new SvmError("INVALID_DATA", `Expected an array of objects, got ${describe(objects)}.`);
  for (const object of objects) builder.add(object);
  return builder.table();
}

/** An object lists keys such as "2024" first. This puts its columns in the order of `names`, which may be those of their parents. */
export function inOrder(columns: readonly string[], names: readonly string[]): string[] {
  const places = new Map(names.map((name, k) => [name, k]));
  const placeOf = (column: string): number => {
    let name = column;
    while (!places.has(name) && name.includes(".")) name = name.slice(0, name.lastIndexOf("."));
    return places.get(name) ?? names.length;
  };
  return columns.toSorted((a, b) => placeOf(a) - placeOf(b));
}

export function toCell(value: unknown, words: MissingWords): number | string | boolean | null {
  if (typeof value === "number") return Number.isNaN(value) || words.numbers.has(value) ? null : value + 0;
  if (typeof value === "string") return words.has(value.trim()) ? null : plainText(value.trim());
  if (typeof value === "bigint")
    return toCell(Number.isSafeInteger(Number(value)) ? Number(value) : String(value), words);
  if (value instanceof Date) return value.toJSON()?.replace(/T00:00:00\.000Z$/, "") ?? null;
  return typeof value === "boolean" ? value : null;
}

export class TableBuilder {
  readonly #words: MissingWords;
  /** Each column, and whether it has had a value. */
  readonly #columns = new Map<string, boolean>();
  /** The names under which an object was flattened. */
  readonly #parents = new Set<string>();
  readonly #rows: Record<string, Cell>[] = [];
  readonly #lines: number[] = [];
  #line: number | undefined;
  #cells = 0;
  /** Of the text. One long string may serve many cells, but each cell's is worked on. */
  #characters = 0;

  constructor(words: MissingWords) {
    this.#words = words;
  }

  get width(): number {
    return this.#columns.size;
  }

  add(object: unknown, line?: number): void {
    this.#line = line;
    if (!isRecord(object)) throw this.#refuse(`expected an object such as {"size": 2}, got ${describe(object)}.`);
    const row: Record<string, Cell> = {};
    this.#flatten(object, "", row, 0);
    if (line !== undefined) this.#lines.push(line);
    if (this.#rows.push(row) % 256 === 0) this.#checkMemory();
  }

  #checkMemory(): void {
    const rows = this.#rows.length;
    checkMemory(this.#characters, rows, this.#cells / Math.max(rows, 1));
  }

  #count(text: unknown): void {
    if (typeof text !== "string") return;
    const before = this.#characters;
    this.#characters += text.length;
    if (Math.floor(this.#characters / CHECKED_CHARACTERS) > Math.floor(before / CHECKED_CHARACTERS))
      this.#checkMemory();
  }

  table(): TableData {
    // `"user": null` beside `"user": { … }` is a row without those cells, and no column.
    for (const parent of this.#parents) if (this.#columns.get(parent) === false) this.#columns.delete(parent);
    const columns = [...this.#columns.keys()];
    // Training fills in the cells that rows lack.
    checkMemory(0, this.#rows.length, columns.length / 4);
    return { columns, rows: this.#rows, ...(this.#lines.length > 0 && { lines: this.#lines }), warnings: [] };
  }

  #flatten(object: Readonly<Record<string, unknown>>, prefix: string, row: Record<string, Cell>, depth: number): void {
    if (depth > MAX_DEPTH) throw this.#refuse(`objects are nested over ${MAX_DEPTH} deep.`);
    for (const key of Object.keys(object)) {
      const name = prefix + key;
      const value = object[key];
      this.#count(value);
      if (isRecord(value) && !(value instanceof Date)) {
        if (name.length > LONGEST_PREFIX)
          throw this.#refuse(
            `the key ${describe(name)} holds an object, and is over ${LONGEST_PREFIX} characters long.`,
          );
        this.#parents.add(name);
        this.#flatten(value, `${name}.`, row, depth + 1);
        continue;
      }
      if (Object.hasOwn(row, name)) throw this.#refuse(`two keys are both the column ${describe(name)}. Rename one.`);
      const cell = isList(value) ? this.#list(value) : toCell(value, this.#words);
      // Assigning to this name would set the row's prototype.
      if (name === "__proto__") Object.defineProperty(row, name, { value: cell, enumerable: true, writable: true });
      else row[name] = cell;
      this.#cells++;
      if (this.#columns.get(name)) continue;
      checkColumns(this.#columns.set(name, cell !== null).size, this.#line ?? 1);
    }
  }

  /** The entries of a list are kept as they are. One that is itself a list or an object becomes its JSON. */
  #list(list: ArrayLike<unknown>): Cell {
    this.#cells += list.length / 8;
    return Array.from(list, (entry) => {
      this.#count(entry);
      if (typeof entry === "number" || entry === null || entry === undefined) return entry ?? null;
      if (typeof entry === "string") return plainText(entry.trim());
      if (typeof entry !== "object" || entry instanceof Date) return toCell(entry, this.#words);
      return JSON.stringify(entry, (_, value) => (typeof value === "bigint" ? String(value) : value));
    });
  }

  #refuse(cause: string): SvmError {
    const line = this.#line;
    const row = this.#rows.length;
    return line === undefined ? new SvmError("INVALID_DATA", `row ${row}: ${cause}`, { row }) : lineError(line, cause);
  }
}
