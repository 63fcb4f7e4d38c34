// A table stored as a folder of Parquet files, as Spark, Arrow and DuckDB write it. A folder such as year=2024 gives its rows a column.

import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { SvmError } from "@svm/core";
import { asNumbers, parquetReader, type StoredTable } from "@svm/data/internal";
import { inWorkingFolder } from "../io.js";
import { readBytes, readError } from "./files.js";

const NO_VALUE = "__HIVE_DEFAULT_PARTITION__";
/** Links could lead in a circle. */
const MAX_DEPTH = 10;
/** These keep the files of deleted rows, and a log of which are current. */
const VERSIONED = ["_delta_log", ".hoodie", "metadata"];

interface Part {
  readonly path: string;
  readonly keys: readonly (readonly [string, string | null])[];
}

export async function readParquetFolder(folder: string): Promise<StoredTable> {
  const refuse = (error: unknown): Promise<never> => Promise.reject(readError(folder, error));
  const parts = await partsIn(folder, [], 0).catch(refuse);
  const names = new Set(parts.flatMap(({ keys }) => keys.map(([name]) => name)));
  const columns = [...names].map((name) => ({
    name,
    cells: asNumbers(parts.map(({ keys }) => new Map(keys).get(name) ?? null)),
  }));
  const reader = await parquetReader();
  for (const [k, { path }] of parts.entries()) {
    const shared = new Map(columns.map(({ name, cells }) => [name, cells[k]]));
    const bytes = await readBytes(path);
    await reader.add(bytes, shared).catch((error) => Promise.reject(readError(path, error)));
  }
  return parts.length > 0
    ? reader.table().catch(refuse)
    : refuse(new SvmError("IO_ERROR", "it is a folder, with no Parquet file in it."));
}

/** In the order of their names, with part-2 before part-10. Names such as _SUCCESS and .part.crc are not data. */
async function partsIn(folder: string, keys: Part["keys"], depth: number): Promise<Part[]> {
  const names = await readdir(inWorkingFolder(folder));
  const log = names.find((name) => VERSIONED.includes(name));
  if (log)
    throw new SvmError(
      "INVALID_FILE",
      `its ${log} shows a Delta, Hudi or Iceberg table, whose files may hold deleted rows. Export it as Parquet.`,
    );
  const parts: Part[][] = [];
  for (const name of names.sort(new Intl.Collator("en", { numeric: true }).compare)) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(name) ?? [];
    if (/^[._]/.test(name) && key === undefined) continue;
    const path = join(folder, name);
    if (!(await stat(inWorkingFolder(path))).isDirectory()) {
      // Hive's files have no extension.
      if (/\.(parquet|parq|pq)(\.\w+)?$|^(part-|\d+_\d)[^.]*$/i.test(name)) parts.push([{ path, keys }]);
    } else if (depth < MAX_DEPTH && key !== undefined) {
      const own: Part["keys"] = [[unescapeUrl(key), value === NO_VALUE ? null : unescapeUrl(value)]];
      parts.push(await partsIn(path, [...keys, ...own], depth + 1));
    }
  }
  return parts.flat();
}
