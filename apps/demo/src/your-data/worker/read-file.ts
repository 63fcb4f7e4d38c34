import { defaultTarget, needsTextLabels, SvmError, type TrainOptions } from "@svm/core";
import {
  type CsvData,
  type CsvOptions,
  identifyFormat,
  type LibsvmData,
  parseArff,
  parseCsv,
  parseJsonl,
  parseLibsvm,
  type TableData,
  type TableOptions,
} from "@svm/data";
import { ungzip } from "pako";
import type { Excerpt, FileSummary } from "../messages.js";
import { type Chosen, DEFAULT_MODEL_SETTINGS, type FileSettings } from "../settings.js";
import { withControls } from "./remedies.js";

/** A parsed file, and what `trainModel` needs to know of its columns. */
export interface Dataset {
  readonly data: TableData | LibsvmData;
  readonly options: TrainOptions;
}

const PREVIEW_ROWS = 5;

/** The browser's `DecompressionStream` refuses a gzip file of several members. */
export async function bytesOf(file: File): Promise<Uint8Array> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return ungzip(bytes);
  } catch (error) {
    if (error instanceof RangeError) throw new SvmError("TOO_LARGE", "The file is too large to decompress here.");
    throw new SvmError("INVALID_FILE", "The file is gzip, but it is damaged or cut off. Get a new copy of it.");
  }
}

const wordsOf = (text: string): string[] => (text === "" ? [] : text.split(",").map((word) => word.trim()));

/** The reader cannot work these out, so they hold for a second file too. */
export function textOptionsOf({ encoding, quotes }: FileSettings): CsvOptions {
  return { encoding: encoding || undefined, quotes: quotes === "" ? undefined : false };
}

/** A table whose cells have types of their own, or `undefined` for CSV and LIBSVM text. */
export function typedTable(bytes: Uint8Array, words: TableOptions): TableData | undefined {
  const format = identifyFormat(bytes);
  if (format === "npy" || format === "parquet")
    throw new SvmError(
      "INVALID_FILE",
      `This page cannot read ${format === "npy" ? ".npy" : "Parquet"} files, as the svm command can. Save the table as CSV.`,
    );
  return format === "jsonl" ? parseJsonl(bytes, words) : format === "arff" ? { ...parseArff(bytes, words) } : undefined;
}

export function readDataset(bytes: Uint8Array, settings: FileSettings): Dataset {
  if (settings.separator === "" && identifyFormat(bytes) === "libsvm") return { data: parseLibsvm(bytes), options: {} };
  const columnsOf = (type: Chosen<"types">): string[] =>
    [...settings.types].filter(([, chosen]) => chosen === type).map(([name]) => name);
  const [numbers, categories, texts] = [columnsOf("number"), columnsOf("category"), columnsOf("text")];
  const [missing, notMissing] = [wordsOf(settings.missing), wordsOf(settings.notMissing)];
  const parse = (text: string[]): CsvData =>
    parseCsv(bytes, {
      separator: settings.separator || undefined,
      decimal: settings.decimal || undefined,
      dateOrder: settings.dateOrder || undefined,
      header: settings.header === "" ? undefined : settings.header === "true",
      skipLines: settings.skipLines === "" ? undefined : Number(settings.skipLines),
      ...textOptionsOf(settings),
      missing,
      notMissing,
      numbers,
      text: [...categories, ...texts, ...text],
    });
  const typed = settings.separator === "" ? typedTable(bytes, { missing, notMissing }) : undefined;
  const first = typed ?? parse([]);
  const target = settings.target || defaultTarget(first);
  const isText = !typed && target !== undefined && !numbers.includes(target) && needsTextLabels(first, target);
  const types = Object.fromEntries([
    ...numbers.map((name) => [name, "number"]),
    ...categories.map((name) => [name, "category"]),
    ...texts.map((name) => [name, "text"]),
  ]);
  return {
    data: isText ? parse([target]) : first,
    options: {
      target,
      orderBy: settings.time || undefined,
      ignore: columnsOf("ignore").filter((name) => name !== target),
      types,
      missing,
      notMissing,
    },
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

export function summarise({ data, options: { target = "", ignore = [] } }: Dataset): FileSummary {
  const rows = "X" in data ? data.X.rows : data.rows.length;
  const preview = excerptOf(data, [...new Array(Math.min(PREVIEW_ROWS, rows)).keys()]);
  if ("X" in data) return { rows, features: data.X.cols, preview, warnings: [] };
  const { columns, warnings } = data;
  return {
    rows,
    features: columns.length - 1,
    table: { columns, target, isCsv: "dialect" in data },
    preview,
    warnings: warnings
      .filter(({ column }) => column === undefined || !ignore.includes(column))
      .map((warning) => withControls(warning, DEFAULT_MODEL_SETTINGS)),
  };
}
