import { defaultTarget, needsTextLabels, SvmError, type Table, type TrainOptions } from "@svm/core";
import type { CsvData } from "@svm/data";
import { nameMatcher } from "@svm/linalg";
import { printMessage } from "../terminal/print.js";
import { type DataFlags, splitList } from "./data-flags.js";
import {
  type Dataset,
  findColumn,
  findColumns,
  libsvmDataset,
  listColumns,
  notForLibsvm,
  numericRows,
  openData,
  printCsvWarnings,
  readCsv,
  type Source,
} from "./dataset.js";

/** What to make of a CSV file's columns. */
export interface TableFlags extends DataFlags {
  readonly categorical?: readonly string[];
  readonly numeric?: readonly string[];
  readonly fill?: readonly string[];
  readonly scaleTarget?: boolean;
  readonly group?: string;
  readonly weight?: string;
  readonly time?: string;
}

export interface TrainingData extends Dataset {
  /** Of CSV, unless it holds a precomputed kernel. */
  readonly table?: Table;
  readonly tableOptions?: TrainOptions;
}

export interface Requirements {
  readonly target: "none" | "numbers" | "any";
  /** Whether the file is a precomputed kernel, whose columns must stay as they are. */
  readonly isKernel: boolean;
}

export async function readTrainingData(path: string, flags: TableFlags, needs: Requirements): Promise<TrainingData> {
  const source = await openData(path, flags, flags.target !== undefined);
  if (source.format === "csv") return csvData(source, flags, needs);
  const csvFlag = (["categorical", "numeric", "fill", "group", "weight", "time"] as const).find(
    (name) => flags[name] !== undefined,
  );
  if (csvFlag) throw notForLibsvm(csvFlag);
  return libsvmDataset(source, flags);
}

function chooseTarget(csv: CsvData, given: string | undefined, needs: Requirements): string | undefined {
  const { columns, dialect } = csv;
  if (given !== undefined) return findColumn(columns, given, "--target");
  const likely = defaultTarget(csv);
  if (needs.target === "none" && (likely === undefined || !dialect.header)) return undefined;
  if (likely === undefined)
    throw new SvmError("INVALID_OPTION", `Name the column to predict with --target. ${listColumns(columns)}`);
  printMessage(
    `note: the target is the ${dialect.header ? "" : "last "}column ${JSON.stringify(likely)}. To change that, use --target.`,
  );
  return likely;
}

function csvData(source: Source, flags: TableFlags, needs: Requirements): TrainingData {
  const names = flags.target === undefined || /^\d+$/.test(flags.target) ? undefined : [flags.target];
  const bothWays = (given: readonly string[] = []): string[] => [...given, ...splitList(given)];
  // A column of times is read as dates or numbers, even if the model is not to learn from it.
  const isTime = (name: string): boolean => flags.time !== undefined && nameMatcher([flags.time])([name]).size > 0;
  const hintsFor = (text: string[], numbers: string[]): Parameters<typeof readCsv>[2] => ({
    names,
    text: text.filter((name) => !isTime(name)),
    numbers,
  });
  const asked = hintsFor([...bothWays(flags.ignore), ...bothWays(flags.categorical)], bothWays(flags.numeric));
  let csv = readCsv(source, flags, asked);
  const { columns } = csv;
  const target = chooseTarget(csv, flags.target, needs);
  const [ignore, categorical, numeric] = (["ignore", "categorical", "numeric"] as const).map((flag) =>
    findColumns(columns, flags[flag], `--${flag}`),
  );
  if (target !== undefined && ignore.includes(target))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --ignore cannot name it.`);
  const [group, weight, orderBy] = (["group", "weight", "time"] as const).map((flag) =>
    flags[flag] === undefined ? undefined : findColumn(columns, flags[flag], `--${flag}`),
  );
  if (needs.isKernel && (weight ?? orderBy) !== undefined)
    throw new SvmError("INVALID_OPTION", "A precomputed kernel has no column for --weight or --time.");
  if (group !== undefined) ignore.push(group);
  // The name of a column given by its number is known only after the first read, so read again.
  if ([flags.categorical, flags.numeric].some((given) => splitList(given).some((name) => /^\d+$/.test(name))))
    csv = readCsv(source, flags, hintsFor([...ignore, ...categorical], numeric));
  const labels = [needs.target === "any" && !numeric.includes(target ?? "") ? target : undefined, group];
  const text = labels.filter((name): name is string => name !== undefined && needsTextLabels(csv, name));
  if (text.length > 0) csv = readCsv(source, flags, hintsFor([...ignore, ...categorical, ...text], numeric));
  if (target !== undefined && text.includes(target))
    printMessage(
      `note: the values of ${JSON.stringify(target)} are kept as text labels. For numbers, name it in --numeric.`,
    );
  const ignored = new Set(ignore);
  printCsvWarnings(source, csv, (column) => !ignored.has(column));

  const y = csv.rows.map((row) => (target === undefined ? null : row[target]));
  const word =
    y.find((label) => typeof label === "string" && Number.isNaN(Number(label))) ??
    y.find((label) => typeof label === "string");
  if (needs.target === "numbers" && word !== undefined) {
    const found = `line ${csv.lines[y.indexOf(word)]} has ${JSON.stringify(word)} for ${JSON.stringify(target)}`;
    throw new SvmError(
      "INVALID_DATA",
      `A regression needs a target of numbers, but ${found}. Correct it, or use --missing or --numeric.`,
    );
  }
  const common = { path: source.path, rows: y.length, cols: columns.length, y, columns, target, lines: csv.lines };
  if (needs.isKernel)
    return {
      ...common,
      X: numericRows(
        source,
        csv,
        columns.filter((name) => name !== target && !ignored.has(name)),
      ),
    };
  const types = Object.fromEntries([
    ...numeric.map((name) => [name, "number"]),
    ...categorical.map((name) => [name, "category"]),
  ]);
  const { scaleTarget } = flags;
  const tableOptions = {
    target,
    group,
    weight,
    orderBy,
    ignore,
    types,
    fill: fillsOf(columns, flags.fill),
    missing: splitList(flags.missing),
    notMissing: splitList(flags.notMissing),
    scaleTarget,
  };
  return { ...common, X: csv.rows, table: csv, tableOptions };
}

function fillsOf(columns: readonly string[], given: readonly string[] | undefined): Record<string, string> {
  const entries = splitList(given, (text) => text.split("=").length === 2).map((entry) => {
    const at = entry.lastIndexOf("=");
    if (at < 1) throw new SvmError("INVALID_OPTION", `--fill takes COLUMN=VALUE, got ${JSON.stringify(entry)}.`);
    return [findColumn(columns, entry.slice(0, at), "--fill"), entry.slice(at + 1)];
  });
  return Object.fromEntries(entries);
}
