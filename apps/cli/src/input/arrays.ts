// Data that is a matrix with no names: a NumPy array with a file of labels, or a wide, sparse ARFF file.

import { type Label, SvmError } from "@svm/core";
import { type ArffData, type NpyData, parseNpy } from "@svm/data";
import { asNumbers, cellsOf, type FileTable, type RawTable, readBySchema } from "@svm/data/internal";
import type { DataFlags } from "./data-flags.js";
import { type Dataset, findColumn, findTarget } from "./dataset.js";
import { checkOneStandardInput, withFileName } from "./files.js";
import { openData, refuseFlags, type Source } from "./source.js";
import { fileOptions, printFileWarnings } from "./tables.js";

/** A sparse ARFF file with more attributes than this stays sparse, as LIBSVM text does. */
const MOST_TABLE_ATTRIBUTES = 1000;

/** Without `--labels`, every target is `null`. */
export async function npyDataset(source: Source, flags: DataFlags): Promise<Dataset> {
  const { path, bytes } = source;
  refuseFlags(source, flags, flags.labels === undefined ? ["ignore", "target"] : ["ignore"]);
  const X = withFileName(path, () => parseNpy(bytes).toMatrix());
  const { rows, cols } = X;
  if (flags.labels === undefined)
    return { path, X, rows, cols, y: new Array<null>(rows).fill(null), lacksLabels: true };
  checkOneStandardInput(path, flags.labels);
  const y = await readLabels(flags.labels, flags, rows);
  if (y.length === rows) return { path, X, rows, cols, y };
  throw new SvmError("SHAPE_MISMATCH", `${path} has ${rows} rows, but ${flags.labels} has ${y.length} labels.`);
}

async function readLabels(path: string, given: DataFlags, rows: number): Promise<Dataset["y"]> {
  const flags = { ...given, labels: undefined, format: undefined };
  const source = await openData(path, flags, true);
  if (source.format === "npy") return withFileName(path, () => labelsOf(parseNpy(source.bytes)));
  // Labels such as "New York" must not be split. Whether there is a header shows in the number of lines.
  const lines = { ...flags, separator: flags.separator ?? "\x1f", header: flags.header ?? false };
  const read = (chosen: DataFlags): FileTable =>
    withFileName(path, () => readBySchema(source, undefined, fileOptions(chosen)).table);
  let table = read(flags.target === undefined ? lines : flags);
  if (table.rows.length === rows + 1 && flags.header === undefined && flags.target === undefined)
    table = read({ ...lines, header: true });
  const isRow = (cell: unknown): boolean => typeof cell === "string" && /^(?!\[).*[,;\t]/.test(cell);
  if (flags.target === undefined && (table.columns.length > 1 || cellsOf(table, table.columns[0]).every(isRow)))
    throw new SvmError("INVALID_OPTION", `${path} has several columns. Name the one of the labels with --target.`);
  const name = flags.target === undefined ? table.columns[0] : findColumn(table.columns, flags.target, "--target");
  printFileWarnings(source, table, (column) => column === name);
  return asNumbers(cellsOf(table, name)) as Label[];
}

/** A row of zeros with a single 1 stands for that column's number. */
function labelsOf({ shape: [rows, cols = 1], values }: NpyData): Dataset["y"] {
  const labels = Array.from<Label>(values);
  if (cols === 1) return labels.map((label) => (Number.isNaN(label) ? null : label));
  if (!labels.every((entry) => typeof entry !== "string" && (Number(entry) === 0 || Number(entry) === 1)))
    throw new SvmError(
      "INVALID_FILE",
      `The labels have ${cols} columns, so each entry must be 0 or 1. Save one column.`,
    );
  const sets = Array.from({ length: rows }, (_, row) =>
    labels.slice(row * cols, (row + 1) * cols).flatMap((entry, column) => (entry ? [column] : [])),
  );
  return (sets.every(({ length }) => length === 1) ? sets.flat() : sets) as Dataset["y"];
}

export function isWideArff(raw: RawTable): raw is ArffData {
  return "isSparse" in raw && raw.isSparse === true && raw.columns.length > MOST_TABLE_ATTRIBUTES;
}

export function sparseArffDataset(source: Source, arff: ArffData, flags: DataFlags): Dataset {
  const { path } = source;
  const { columns, categories, lines } = arff;
  refuseFlags(source, flags, ["ignore"]);
  // Weka's filters put the class first, and its other programs last.
  const worded = [...categories].filter(([, values]) => typeof values[0] === "string" || categories.size === 1);
  const likely = worded.length === 1 && arff.target === columns.at(-1) ? worded[0][0] : arff.target;
  const target = flags.target === undefined ? likely : findTarget(columns, flags.target);
  const { X, y } = withFileName(path, () => arff.toMatrix(target));
  printFileWarnings(source, arff);
  return {
    path,
    X,
    y: y as Dataset["y"],
    rows: X.rows,
    cols: X.cols,
    target,
    lines,
    sampleWeight: arff.weights,
    zeroBased: true,
  };
}
