import { SvmError, type TrainOptions } from "@svm/core";
import { type DataFormat, identifyFormat, type LibsvmData, parseLibsvm } from "@svm/data";
import {
  checkMemory,
  type FileOptions,
  type FileTable,
  likelyTarget,
  openTable,
  readForTraining,
  readParquet,
  readWorkbook,
  type TableSource,
} from "@svm/data/internal";
import { remedy } from "@svm/linalg";
import { findTargets, isLabelColumn } from "@svm/table/internal";
import { Inflate } from "pako";
import { messageOf } from "../../format.js";
import type { Excerpt, FileSummary } from "../messages.js";
import { DEFAULT_MODEL_SETTINGS, type FileSettings, SHUFFLED, UNGROUPED } from "../settings.js";
import { withControls } from "./remedies.js";

/** A parsed file, and what `trainModel` needs to know of its columns. */
export interface Dataset {
  readonly data: FileTable | LibsvmData;
  readonly format: DataFormat;
  /** Whether the file itself names the column of times, as pandas' index does. */
  readonly isTimeIndexed?: boolean;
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

/** Any other text is passed on as it is, so that the reader's refusal quotes it. */
function countOf(text: string): number | undefined {
  if (text === "") return undefined;
  return (Number.isNaN(Number(text)) ? text : Number(text)) as number;
}

/** The reader cannot work these out, so they hold for a second file too. */
export function textOptionsOf({ encoding, quotes }: FileSettings): FileOptions {
  return { encoding: encoding || undefined, quotes: quotes === "" ? undefined : false };
}

/** These readers are fetched on demand, and their own errors are all `SvmError`s. */
function refuseUnloaded(error: unknown): never {
  if (error instanceof SvmError) throw error;
  throw new SvmError("NOT_AVAILABLE", `The reader for this format could not be loaded (${messageOf(error)}).`, [
    remedy("Check the connection, and choose the file again"),
  ]);
}

export async function sourceOf(bytes: Uint8Array, sheet?: string): Promise<TableSource> {
  const format = identifyFormat(bytes);
  if (format === "xlsx") return { bytes, format, sheets: await readWorkbook(bytes, sheet).catch(refuseUnloaded) };
  if (format === "parquet") return { bytes, format, stored: await readParquet(bytes).catch(refuseUnloaded) };
  if (format !== "npy") return { bytes, format };
  throw new SvmError(
    "INVALID_FILE",
    "This page cannot read .npy files, as the svm command can. Save the table as CSV.",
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
    skipLines: countOf(settings.skipLines),
    ...textOptionsOf(settings),
    missing,
    notMissing,
  };
  const raw = openTable(source, written);
  const target = settings.targets.join() || likelyTarget(raw);
  const targets = target === undefined ? [] : findTargets(raw.columns, target);
  const chosen = [...settings.types];
  const ignore = chosen.flatMap(([name, type]) => (type === "ignore" && !targets.includes(name) ? [name] : []));
  const types = Object.fromEntries(
    chosen.flatMap(([name, type]) => (type === "ignore" || !type ? [] : [[name, type]])),
  );
  const declared = "cells" in raw ? undefined : raw.time;
  const indexed = declared === undefined || [...targets, ...ignore].includes(declared) ? undefined : declared;
  const orderBy = settings.time === SHUFFLED ? false : settings.time || indexed;
  const group = settings.group === UNGROUPED ? false : settings.group || undefined;
  // Not `ignore`, since the preview shows what each column would be.
  const { table } = readForTraining(raw, written, {
    target,
    time: orderBy || undefined,
    group: group || undefined,
    types,
  });
  return {
    data: table,
    format,
    isTimeIndexed: settings.time === "" && indexed !== undefined,
    options: { target, orderBy, group, ignore, types, missing, notMissing },
  };
}

export function cellText(cell: unknown): string {
  return String(cell ?? "").replace(/^(.{80}).{2,}$/su, "$1…");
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
  return { columns, cells: rows.map((row) => columns.map((name) => cellText(data.rows[row][name]))) };
}

export function summarise({ data, format, options: { target, ignore = [] } }: Dataset): FileSummary {
  const rows = "X" in data ? data.X.rows : data.rows.length;
  const preview = excerptOf(data, [...new Array(Math.min(PREVIEW_ROWS, rows)).keys()]);
  if ("X" in data) return { rows, features: data.X.cols, preview, warnings: [] };
  const { columns, warnings } = data;
  const targets = target === undefined ? [] : findTargets(columns, target);
  const labelColumns = columns.filter((name) => isLabelColumn(data.rows.map((row) => row[name])));
  return {
    rows,
    features: columns.length - Math.max(targets.length, 1),
    table: { columns, targets, labelColumns, format },
    preview,
    warnings: warnings
      .filter(({ column }) => column === undefined || !ignore.includes(column))
      .map((warning) => withControls(warning, DEFAULT_MODEL_SETTINGS)),
  };
}
