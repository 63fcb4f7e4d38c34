import { defaultTarget, needsTextLabels, SvmError, type TrainOptions } from "@svm/core";
import { type CsvData, detectFormat, type LibsvmData, parseCsv, parseLibsvm } from "@svm/data";
import { ungzip } from "pako";
import type { FileSummary } from "./messages.js";
import { withControls } from "./remedies.js";
import { type Chosen, DEFAULT_MODEL_SETTINGS, type FileSettings } from "./settings.js";

/** A parsed file, and what `trainModel` needs to know of its columns. */
export interface Dataset {
  readonly data: CsvData | LibsvmData;
  readonly options: TrainOptions;
}

const PREVIEW_ROWS = 5;

/** The browser's `DecompressionStream` refuses a gzip file of several members. */
export function decompress(bytes: Uint8Array): Uint8Array {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return ungzip(bytes);
  } catch (error) {
    if (error instanceof RangeError) throw new SvmError("TOO_LARGE", "The file is too large to decompress here.");
    throw new SvmError("INVALID_FILE", "The file is gzip, but it is damaged or cut off. Get a new copy of it.");
  }
}

const wordsOf = (text: string): string[] => (text === "" ? [] : text.split(",").map((word) => word.trim()));

export function readDataset(bytes: Uint8Array, settings: FileSettings): Dataset {
  if (settings.separator === "" && detectFormat(bytes) === "libsvm") return { data: parseLibsvm(bytes), options: {} };
  const columnsOf = (type: Chosen<"types">): string[] =>
    [...settings.types].filter(([, chosen]) => chosen === type).map(([name]) => name);
  const [numbers, categories] = [columnsOf("number"), columnsOf("category")];
  const [missing, notMissing] = [wordsOf(settings.missing), wordsOf(settings.notMissing)];
  const parse = (text: string[]): CsvData =>
    parseCsv(bytes, {
      separator: settings.separator || undefined,
      decimal: settings.decimal || undefined,
      dateOrder: settings.dateOrder || undefined,
      header: settings.header === "" ? undefined : settings.header === "true",
      skipLines: settings.skipLines === "" ? undefined : Number(settings.skipLines),
      encoding: settings.encoding || undefined,
      missing,
      notMissing,
      numbers,
      text: [...categories, ...text],
    });
  const first = parse([]);
  const target = settings.target || defaultTarget(first);
  const isText = target !== undefined && !numbers.includes(target) && needsTextLabels(first, target);
  const types = Object.fromEntries([
    ...numbers.map((name) => [name, "number"]),
    ...categories.map((name) => [name, "category"]),
  ]);
  return {
    data: isText ? parse([target]) : first,
    options: { target, ignore: columnsOf("ignore").filter((name) => name !== target), types, missing, notMissing },
  };
}

export function summarise({ data, options: { target = "", ignore = [] } }: Dataset): FileSummary {
  if ("X" in data) {
    const { X, y } = data;
    const cells = Array.from({ length: Math.min(PREVIEW_ROWS, X.rows) }, (_, row) => [
      String(y[row]),
      String(X.indptr[row + 1] - X.indptr[row]),
    ]);
    return { rows: X.rows, features: X.cols, preview: { columns: ["label", "stored values"], cells }, warnings: [] };
  }
  const { columns, rows, warnings } = data;
  const cells = rows.slice(0, PREVIEW_ROWS).map((row) => columns.map((name) => String(row[name] ?? "")));
  return {
    rows: rows.length,
    features: columns.length - 1,
    table: { columns, target },
    preview: { columns, cells },
    warnings: warnings
      .filter(({ column }) => column === undefined || !ignore.includes(column))
      .map((warning) => withControls(warning, DEFAULT_MODEL_SETTINGS)),
  };
}
