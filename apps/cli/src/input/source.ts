// A data file's bytes, and its format.

import { SvmError } from "@svm/core";
import { type DataFormat, identifyFormat } from "@svm/data";
import { flagOf } from "../terminal/flag-names.js";
import type { DataFlags } from "./data-flags.js";
import { readBytes, readError, withFileName } from "./files.js";

export interface Source {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly format: DataFormat;
  /** The rows of a Parquet file. */
  readonly objects?: readonly object[];
}

export const FORMAT_NAMES: Readonly<Record<DataFormat, string>> = {
  csv: "CSV",
  libsvm: "LIBSVM text",
  jsonl: "JSON",
  arff: "ARFF",
  npy: "a NumPy array",
  parquet: "Parquet",
};

/** A column of bare numbers, or nothing at all, could be CSV or LIBSVM text. It is CSV where a table is expected. */
export async function openData(path: string, flags: DataFlags, expectsTable: boolean): Promise<Source> {
  const bytes = await readBytes(path);
  const found = flags.format ?? withFileName(path, () => identifyFormat(bytes));
  const isColumn = found === "libsvm" && expectsTable && !flags.format && !bytes.includes(":".charCodeAt(0));
  const format = isColumn || (found === "jsonl" && !flags.format && flags.separator) ? "csv" : found;
  if (flags.labels !== undefined && format !== "npy")
    throw new SvmError(
      "INVALID_OPTION",
      `A file of labels is for an .npy file, and ${path} is ${FORMAT_NAMES[format]}.`,
    );
  if (format !== "parquet") return { path, bytes, format };
  // Loaded only here, since it compiles its decompressors.
  const { parquetObjects } = await import("./parquet.js");
  const objects = await parquetObjects(bytes).catch((error) => Promise.reject(readError(path, error)));
  return { path, bytes, format, objects };
}

/** Refuses the first of these flags that was given. */
export function refuseFlags<Flags>(
  { format }: Pick<Source, "format">,
  flags: Flags,
  names: readonly (keyof Flags & string)[],
): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given === undefined) return;
  const advice = format === "libsvm" ? "Leave it out, or add --format csv" : "Leave it out";
  throw new SvmError(
    "INVALID_OPTION",
    `${flagOf(given)} is for CSV, and the data is ${FORMAT_NAMES[format]}. ${advice}.`,
  );
}
