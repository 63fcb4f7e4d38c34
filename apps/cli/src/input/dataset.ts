// A data file of any format, as rows and targets.

import { type Label, type Rows, SvmError } from "@svm/core";
import { decodeText, type LibsvmData, type MultiLabelData, parseLibsvm } from "@svm/data";
import type { FileTable } from "@svm/data/internal";
import { listColumns, nameMatcher, targetColumns } from "@svm/table/internal";
import { type DataFlags, indexBase, splitList } from "./data-flags.js";
import { withFileName } from "./files.js";
import { refuseFlags, type Source } from "./source.js";
import { placeOf } from "./tables.js";

export interface Dataset {
  readonly path: string;
  readonly X: Rows;
  readonly rows: number;
  readonly cols: number;
  /** `null` where a row has no target. Sets of labels are passed on under this type too. */
  readonly y: readonly (Label | null)[];
  /** Of an .npy file that came without `--labels`. */
  readonly lacksLabels?: boolean;
  /** Of LIBSVM text. */
  readonly zeroBased?: boolean;
  /** Rows of one group stay together in a search. */
  readonly groups?: readonly Label[];
  /** Of an ARFF file whose rows have them. A table for training keeps its own. */
  readonly sampleWeight?: readonly number[];
  /** Of a table: the columns' names, the target's if there is one, and each row's line. */
  readonly columns?: readonly string[];
  readonly target?: string;
  readonly lines?: readonly number[];
  /** Of a table for a model that takes bare numbers: the columns that `X` holds. */
  readonly featureColumns?: readonly string[];
  /** Of a table: for each row, its cells in these columns as the file has them. */
  cellsAsWritten?(columns: readonly string[]): string[][];
  /** Of CSV: how its cells were written. */
  readonly dialect?: FileTable["dialect"];
  /** The first line among the rows that was skipped. */
  readonly blankLine?: number;
}

export function libsvmDataset(
  source: Source,
  flags: DataFlags,
  trainedZeroBased?: boolean,
  hasSets?: boolean,
): Dataset {
  const { path } = source;
  const { encoding } = flags;
  refuseFlags(source, flags, [
    "target",
    "ignore",
    "missing",
    "separator",
    "decimal",
    "header",
    "skipLines",
    "dateOrder",
  ]);
  const { X, y, zeroBased, groups } = withFileName(path, () =>
    parseAnyLibsvm(
      encoding ? Buffer.from(decodeText(source.bytes, { encoding })) : source.bytes,
      indexBase(flags) ?? trainedZeroBased,
      hasSets,
    ),
  );
  return { path, X, y: y as Label[], zeroBased, groups, rows: X.rows, cols: X.cols };
}

/** Text is multi-label if some line has several labels. An earlier line may have none. */
function parseAnyLibsvm(
  bytes: Uint8Array,
  zeroBased: boolean | undefined,
  hasSets?: boolean,
): LibsvmData | MultiLabelData {
  if (hasSets) return parseLibsvm(bytes, { zeroBased, multiLabel: true });
  try {
    return parseLibsvm(bytes, { zeroBased });
  } catch (error) {
    const isList = error instanceof SvmError && error.remedies.some(({ option }) => option === "multiLabel");
    const start = Buffer.from(bytes.subarray(0, 2 ** 20)).toString("latin1");
    if (!isList && !/^ *\d+(, ?\d+)+ +\d+:[^,]*$/m.test(start)) throw error;
    return parseLibsvm(bytes, { zeroBased, multiLabel: true });
  }
}

/** By name, or else by number from 1. */
export function findColumn(
  columns: readonly string[],
  wanted: string,
  flag: string,
  match: ReturnType<typeof nameMatcher> = nameMatcher(columns),
): string {
  const [found = /^\d+$/.test(wanted) ? columns[Number(wanted) - 1] : undefined] = match([wanted]).keys();
  if (found !== undefined) return found;
  throw new SvmError(
    "INVALID_OPTION",
    `${flag}: there is no column ${JSON.stringify(wanted)}. ${listColumns(columns)}`,
  );
}

/** One column, or for "a,b,c" those of several labels, joined by commas. */
export function findTarget(columns: readonly string[], wanted: string): string {
  return (targetColumns(columns, wanted) ?? findColumns(columns, [wanted], "--target")).join();
}

export function findColumns(columns: readonly string[], given: readonly string[] | undefined, flag: string): string[] {
  if (given === undefined) return [];
  const match = nameMatcher(columns);
  return splitList(given, (text) => match([text]).size > 0).map((name) => findColumn(columns, name, flag, match));
}

/** For a model on bare numbers, which knows its columns by their order alone. A vector gives all its entries. */
export function numericRows({ path }: Source, { rows, lines }: FileTable, columns: readonly string[]): number[][] {
  return rows.map((row, k) =>
    columns.flatMap((name) => {
      const cell = row[name] ?? null;
      if (typeof cell === "number") return cell;
      if (Array.isArray(cell) && cell.every(Number.isFinite)) return cell as number[];
      const found = `${placeOf(lines, k)}, column ${JSON.stringify(name)}: expected a number, got ${cell === null ? "none" : JSON.stringify(cell)}`;
      throw new SvmError(
        "INVALID_DATA",
        `${path}: ${found}. This model takes numbers only; leave other columns out with --ignore.`,
      );
    }),
  );
}

/** Runs `work` on all of a data set's rows, and makes an error name the file's line in place of the row. */
export function withLineNumbers<Result>({ path, lines }: Pick<Dataset, "path" | "lines">, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof SvmError) || !lines || !/^[Xy][ ,]/.test(error.message)) throw error;
    const message = error.finding
      .replace(/^[Xy], (?:row|index) (\d+)/, (_, row) => `line ${lines[Number(row)]}`)
      .replace(/^X /, "the file ");
    return withFileName(path, () => {
      throw new SvmError(error.code, message, error);
    });
  }
}

export function checkHasTarget({ path, columns, target, lacksLabels }: Dataset, expected?: string): void {
  if (lacksLabels)
    throw new SvmError(
      "INVALID_OPTION",
      `${path} has no targets. Give them with --labels, or for --test with --test-labels.`,
    );
  if (!columns || target !== undefined) return;
  throw new SvmError(
    "INVALID_DATA",
    `${path} lacks the column to predict${expected ? `, ${JSON.stringify(expected)}` : ". Name it with --target"}. ${listColumns(columns)}`,
  );
}
