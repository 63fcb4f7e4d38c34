import { SvmError, type TrainOptions } from "@svm/core";
import { type DataFormat, identifyFormat, type LibsvmData, parseLibsvm } from "@svm/data";
import {
  checkMemory,
  type FileOptions,
  type FileTable,
  likelyTarget,
  openTable,
  readForTraining,
  readWorkbook,
  type TableSource,
} from "@svm/data/internal";
import { Inflate } from "pako";
import type { Excerpt, FileSummary } from "../messages.js";
import { DEFAULT_MODEL_SETTINGS, type FileSettings, SHUFFLED } from "../settings.js";
import { withControls } from "./remedies.js";

/** A parsed file, and what `trainModel` needs to know of its columns. */
export interface Dataset {
  readonly data: FileTable | LibsvmData;
  readonly format: DataFormat;
  readonly options: TrainOptions & { readonly target?: string };
}

const PREVIEW_ROWS = 5;

/** The browser's `DecompressionStream` refuses a gzip file of several members. */
export async function bytesOf(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const inflate = new Inflate();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  // A small file may hide more than the page can hold.
  inflate.onData = (chunk): void => {
    size += (chunk as Uint8Array).length;
    checkMemory(size, 0, 0);
    chunks.push(chunk as Uint8Array<ArrayBuffer>);
  };
  let isWhole = false;
  inflate.onEnd = (status): void => {
    isWhole = status === 0;
  };
  inflate.push(bytes, true);
  if (isWhole) return new Uint8Array(await new Blob(chunks).arrayBuffer());
  throw new SvmError("INVALID_FILE", "The file is gzip, but it is damaged or cut off. Get a new copy of it.");
}

const wordsOf = (text: string): string[] => (text === "" ? [] : text.split(",").map((word) => word.trim()));

/** The reader cannot work these out, so they hold for a second file too. */
export function textOptionsOf({ encoding, quotes }: FileSettings): FileOptions {
  return { encoding: encoding || undefined, quotes: quotes === "" ? undefined : false };
}

export async function sourceOf(bytes: Uint8Array, sheet?: string): Promise<TableSource> {
  const format = identifyFormat(bytes);
  if (format === "xlsx") return { bytes, format, sheets: await readWorkbook(bytes, sheet) };
  if (format !== "npy" && format !== "parquet") return { bytes, format };
  throw new SvmError(
    "INVALID_FILE",
    `This page cannot read ${format === "npy" ? ".npy" : "Parquet"} files, as the svm command can. Save the table as CSV.`,
  );
}

export async function readDataset(bytes: Uint8Array, settings: FileSettings): Promise<Dataset> {
  const source: TableSource =
    settings.separator === "" ? await sourceOf(bytes, settings.sheet || undefined) : { bytes, format: "csv" };
  const { format } = source;
  if (format === "libsvm") return { data: parseLibsvm(bytes), format, options: {} };
  const missing = wordsOf(settings.missing);
  const notMissing = wordsOf(settings.notMissing);
  const written = {
    separator: settings.separator || undefined,
    decimal: settings.decimal || undefined,
    dateOrder: settings.dateOrder || undefined,
    header: settings.header === "" ? undefined : settings.header === "true",
    skipLines: settings.skipLines === "" ? undefined : Number(settings.skipLines),
    ...textOptionsOf(settings),
    missing,
    notMissing,
  };
  const raw = openTable(source, written);
  const target = settings.target || likelyTarget(raw);
  const isShuffled = settings.time === SHUFFLED;
  const time = isShuffled ? undefined : settings.time || undefined;
  const chosen = [...settings.types];
  const ignore = chosen.flatMap(([name, type]) => (type === "ignore" && name !== target ? [name] : []));
  const types = Object.fromEntries(
    chosen.flatMap(([name, type]) => (type === "ignore" || !type ? [] : [[name, type]])),
  );
  // Not `ignore`, since the preview shows what each column would be.
  const { table } = readForTraining(raw, written, { target, time, types });
  return {
    data: table,
    format,
    options: { target, orderBy: isShuffled ? false : time, ignore, types, missing, notMissing },
  };
}

export function excerptOf(data: Dataset["data"], rows: readonly number[]): Excerpt {
  if ("X" in data) {
    const { X, y } = data;
    return {
      columns: ["label", "stored values"],
      cells: rows.map((row) => [y[row], X.indptr[row + 1] - X.indptr[row]].map(String)),
    };
  }
  const { columns } = data;
  const textOf = (cell: unknown): string => String(cell ?? "").replace(/^(.{80}).{2,}$/su, "$1…");
  return { columns, cells: rows.map((row) => columns.map((name) => textOf(data.rows[row][name]))) };
}

export function summarise({ data, format, options: { target = "", ignore = [] } }: Dataset): FileSummary {
  const rows = "X" in data ? data.X.rows : data.rows.length;
  const preview = excerptOf(data, [...new Array(Math.min(PREVIEW_ROWS, rows)).keys()]);
  if ("X" in data) return { rows, features: data.X.cols, preview, warnings: [] };
  const { columns, warnings } = data;
  return {
    rows,
    features: columns.length - 1,
    table: { columns, target, format },
    preview,
    warnings: warnings
      .filter(({ column }) => column === undefined || !ignore.includes(column))
      .map((warning) => withControls(warning, DEFAULT_MODEL_SETTINGS)),
  };
}
