// A data file's bytes, and its format.

import { SvmError } from "@svm/core";
import { type DataFormat, decodeText, identifyFormat } from "@svm/data";
import { readParquet, readWorkbook, type TableSource } from "@svm/data/internal";
import { flagOf } from "../terminal/flag-names.js";
import { isFolder } from "./bytes.js";
import type { DataFlags } from "./data-flags.js";
import { readBytes, readError, withFileName } from "./files.js";

export interface Source extends TableSource {
  readonly path: string;
}

const FORMAT_NAMES: Readonly<Record<DataFormat, string>> = {
  csv: "CSV",
  libsvm: "LIBSVM text",
  jsonl: "JSON",
  arff: "ARFF",
  npy: "a NumPy array",
  parquet: "Parquet",
  xlsx: "a workbook",
};

/** A column of bare numbers, or nothing at all, could be CSV or LIBSVM text. It is CSV where a table is expected. */
export async function openData(path: string, flags: DataFlags, expectsTable: boolean): Promise<Source> {
  if (withFileName(path, () => isFolder(path))) {
    const { readParquetFolder } = await import("./parquet-folder.js");
    return { path, bytes: new Uint8Array(), format: "parquet", stored: await readParquetFolder(path) };
  }
  const bytes = await readBytes(path);
  const found = flags.format ?? withFileName(path, () => formatOf(bytes, flags));
  const isColumn = found === "libsvm" && expectsTable && !flags.format && !bytes.includes(":".charCodeAt(0));
  const format = isColumn || (found === "jsonl" && !flags.format && flags.separator) ? "csv" : found;
  if (flags.labels !== undefined && format !== "npy")
    throw new SvmError(
      "INVALID_OPTION",
      `A file of labels is for an .npy file, and ${path} is ${FORMAT_NAMES[format]}.`,
    );
  const refuse = (error: unknown): Promise<never> => Promise.reject(readError(path, error));
  if (format === "xlsx") return { path, bytes, format, sheets: await readWorkbook(bytes, flags.sheet).catch(refuse) };
  if (format === "parquet") return { path, bytes, format, stored: await readParquet(bytes).catch(refuse) };
  return { path, bytes, format };
}

/** UTF-16 with no byte-order mark shows its format only once it is decoded. */
function formatOf(bytes: Uint8Array, { encoding }: DataFlags): DataFormat {
  const format = identifyFormat(bytes);
  return format === "csv" && encoding ? identifyFormat(decodeText(bytes.subarray(0, 2 ** 16), { encoding })) : format;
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
