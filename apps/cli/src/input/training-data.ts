import { inferTask, SvmError, type TableEncoderOptions } from "@svm/core";
import type { CsvData } from "@svm/data";
import { printMessage } from "../output/terminal.js";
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
}

export interface TrainingData extends Dataset {
  /** For rows that are objects. */
  readonly encoding?: TableEncoderOptions;
}

export interface Needs {
  readonly target: "none" | "numbers" | "any";
  /** A kernel table, whose columns must stay as they are. */
  readonly isBare: boolean;
  /** More columns to leave out. */
  readonly aside?: string;
}

export async function readTrainingData(path: string, flags: TableFlags, needs: Needs): Promise<TrainingData> {
  const source = await openData(path, flags, flags.target !== undefined);
  if (source.format === "csv") return csvData(source, flags, needs);
  const csvFlag = (["categorical", "numeric", "fill"] as const).find((name) => flags[name] !== undefined);
  if (csvFlag) throw notForLibsvm(csvFlag);
  return libsvmDataset(source, flags);
}

function chooseTarget({ columns, dialect }: CsvData, given: string | undefined, needs: Needs): string | undefined {
  if (given !== undefined) return findColumn(columns, given, "--target");
  const likely = dialect.header ? columns.filter((name) => /^(target|label|class|y)$/i.test(name)) : columns.slice(-1);
  if (needs.target === "none" && (likely.length !== 1 || !dialect.header)) return undefined;
  if (likely.length !== 1)
    throw new SvmError("INVALID_OPTION", `Name the column to predict with --target. ${listColumns(columns)}`);
  printMessage(
    `note: the target is the ${dialect.header ? "" : "last "}column ${JSON.stringify(likely[0])}. To change that, use --target.`,
  );
  return likely[0];
}

function csvData(source: Source, flags: TableFlags, needs: Needs): TrainingData {
  const names = flags.target === undefined || /^\d+$/.test(flags.target) ? undefined : [flags.target];
  const bothWays = (given: readonly string[] = []): string[] => [...given, ...splitList(given)];
  const hintsFor = (text: string[], numbers: string[]): Parameters<typeof readCsv>[2] => ({ names, text, numbers });
  const asked = hintsFor([...bothWays(flags.ignore), ...bothWays(flags.categorical)], bothWays(flags.numeric));
  let csv = readCsv(source, flags, asked);
  const { columns } = csv;
  const target = chooseTarget(csv, flags.target, needs);
  const [ignore, categorical, numeric] = (["ignore", "categorical", "numeric"] as const).map((flag) =>
    findColumns(columns, flags[flag], `--${flag}`),
  );
  if (target !== undefined && ignore.includes(target))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --ignore cannot name it.`);
  if (needs.aside !== undefined) ignore.push(findColumn(columns, needs.aside, "--group"));
  // A column given by its number has a name only now.
  if ([flags.categorical, flags.numeric].some((given) => splitList(given).some((name) => /^\d+$/.test(name))))
    csv = readCsv(source, flags, hintsFor([...ignore, ...categorical], numeric));
  const labels = [
    needs.target === "any" && !numeric.includes(target ?? "") ? target : undefined,
    needs.aside && ignore.at(-1),
  ];
  const text = labels.filter((name): name is string => name !== undefined && holdsLabels(csv, name));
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
  if (needs.isBare)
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
  const encoding = {
    target,
    ignore,
    types,
    fill: fillsOf(columns, flags.fill),
    missing: splitList(flags.missing),
    notMissing: splitList(flags.notMissing),
    dialect: csv.dialect,
    scaleTarget,
  };
  return { ...common, X: csv.rows, encoding };
}

/** As numbers, the labels 1.1 and 1.10 would be one class, and "36 months" would lose its name. */
function holdsLabels({ rows, warnings, dialect }: CsvData, name: string): boolean {
  if (warnings.some(({ code, column }) => code === "SAME_NUMBER" && column === name)) return true;
  return (
    /^\p{L}+$/u.test(dialect.formats?.[name]?.unit ?? "") &&
    inferTask(rows.map((row) => row[name])) === "classification"
  );
}

function fillsOf(columns: readonly string[], given: readonly string[] | undefined): Record<string, string> {
  const entries = splitList(given, (text) => text.split("=").length === 2).map((entry) => {
    const at = entry.lastIndexOf("=");
    if (at < 1) throw new SvmError("INVALID_OPTION", `--fill takes COLUMN=VALUE, got ${JSON.stringify(entry)}.`);
    return [findColumn(columns, entry.slice(0, at), "--fill"), entry.slice(at + 1)];
  });
  return Object.fromEntries(entries);
}
