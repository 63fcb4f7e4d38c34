import { defaultTarget, needsTextLabels, SvmError, type Table, type TrainOptions } from "@svm/core";
import { nameMatcher } from "@svm/linalg";
import { printMessage } from "../terminal/print.js";
import { npyDataset, sparseArffDataset } from "./arrays.js";
import { type DataFlags, splitList } from "./data-flags.js";
import {
  checkHasTarget,
  type Dataset,
  findColumn,
  findColumns,
  libsvmDataset,
  listColumns,
  numericRows,
} from "./dataset.js";
import { openData, refuseFlags, type Source } from "./source.js";
import { asNumbers, cellsOf, type FileTable, type Hints, placeOf, printFileWarnings, readTable } from "./tables.js";
import { TEXT_FLAGS, type TextFlags, textOptions } from "./text-flags.js";

/** What to make of a table's columns. */
export interface TableFlags extends DataFlags, TextFlags {
  readonly categorical?: readonly string[];
  readonly numeric?: readonly string[];
  readonly fill?: readonly string[];
  readonly scaleTarget?: boolean;
  readonly group?: string;
  readonly weight?: string;
  readonly time?: string;
}

export interface TrainingData extends Dataset {
  /** Of named columns, unless it holds a precomputed kernel. */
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
  const { format } = source;
  const sparse = sparseArffDataset(source, flags);
  if (format !== "libsvm" && format !== "npy" && !sparse) return tableData(source, flags, needs);
  refuseFlags(source, flags, ["categorical", "numeric", "fill", "group", "weight", "time", ...TEXT_FLAGS]);
  if (format === "libsvm") return libsvmDataset(source, flags);
  if (sparse && flags.target === undefined) noteTarget(sparse.target as string, "");
  const data = sparse ?? (await npyDataset(source, flags));
  if (needs.target !== "none") checkHasTarget(data);
  // An array is scaled as the same numbers are in CSV.
  const tableOptions = { scale: "standard", scaleTarget: flags.scaleTarget ?? true } as const;
  return sparse || needs.isKernel ? data : { ...data, tableOptions };
}

function noteTarget(name: string, place: string): void {
  printMessage(`note: the target is the ${place}column ${JSON.stringify(name)}. To change that, use --target.`);
}

function chooseTarget(table: FileTable, given: string | undefined, needs: Requirements): string | undefined {
  const { columns, dialect } = table;
  if (given !== undefined) return findColumn(columns, given, "--target");
  const likely = defaultTarget(table);
  const isLast = dialect?.header === false;
  if (
    needs.target === "none" &&
    (likely === undefined || isLast || (table.categories && !defaultTarget({ rows: [], columns })))
  )
    return undefined;
  if (likely === undefined)
    throw new SvmError("INVALID_OPTION", `Name the column to predict with --target. ${listColumns(columns)}`);
  noteTarget(likely, isLast ? "last " : "");
  return likely;
}

function tableData(source: Source, flags: TableFlags, needs: Requirements): TrainingData {
  const names = flags.target === undefined || /^\d+$/.test(flags.target) ? undefined : [flags.target];
  const bothWays = (given: readonly string[] = []): string[] => [...given, ...splitList(given)];
  // A column of times is read as dates or numbers, even if the model is not to learn from it.
  const isTime = (name: string): boolean => flags.time !== undefined && nameMatcher([flags.time])([name]).size > 0;
  const hintsFor = (text: string[], numbers: string[]): Hints => ({
    names,
    text: text.filter((name) => !isTime(name)),
    numbers,
  });
  const asked = hintsFor(
    [...bothWays(flags.ignore), ...bothWays(flags.categorical), ...bothWays(flags.text)],
    bothWays(flags.numeric),
  );
  let table = readTable(source, flags, asked);
  const { columns } = table;
  const target = chooseTarget(table, flags.target, needs);
  const [ignore, categorical, numeric, prose] = (["ignore", "categorical", "numeric", "text"] as const).map((flag) =>
    findColumns(columns, flags[flag], `--${flag}`),
  );
  if (target !== undefined && ignore.includes(target))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --ignore cannot name it.`);
  if (target !== undefined && prose.includes(target))
    throw new SvmError("INVALID_OPTION", `${JSON.stringify(target)} is the target, so --text cannot name it.`);
  const [group, weight, orderBy] = (["group", "weight", "time"] as const).map((flag) =>
    flags[flag] === undefined ? undefined : findColumn(columns, flags[flag], `--${flag}`),
  );
  if (needs.isKernel && (weight ?? orderBy) !== undefined)
    throw new SvmError("INVALID_OPTION", "A precomputed kernel has no column for --weight or --time.");
  if (group !== undefined) ignore.push(group);
  // The name of a column given by its number is known only after the first read, so read again.
  if (
    [flags.categorical, flags.numeric, flags.text].some((given) => splitList(given).some((name) => /^\d+$/.test(name)))
  )
    table = readTable(source, flags, hintsFor([...ignore, ...categorical, ...prose], numeric));
  const labels = [needs.target === "any" && !numeric.includes(target ?? "") ? target : undefined, group];
  const text = labels.filter((name): name is string => name !== undefined && needsTextLabels(table, name));
  if (text.length > 0)
    table = readTable(source, flags, hintsFor([...ignore, ...categorical, ...prose, ...text], numeric));
  if (target !== undefined && text.includes(target))
    printMessage(
      `note: the values of ${JSON.stringify(target)} are kept as text labels. For numbers, name it in --numeric.`,
    );
  const ignored = new Set(ignore);
  printFileWarnings(source, table, (column) => !ignored.has(column));

  const cells = target === undefined ? table.rows.map(() => null) : cellsOf(table, target);
  const y = (table.dialect || categorical.includes(target ?? "") ? cells : asNumbers(cells)) as Dataset["y"];
  if (!table.dialect && target !== undefined) for (const [k, row] of table.rows.entries()) row[target] = y[k];
  const word =
    y.find((label) => typeof label === "string" && Number.isNaN(Number(label))) ??
    y.find((label) => typeof label === "string");
  if (needs.target === "numbers" && word !== undefined) {
    const found = `${placeOf(table.lines, y.indexOf(word))} has ${JSON.stringify(word)} for ${JSON.stringify(target)}`;
    throw new SvmError(
      "INVALID_DATA",
      `A regression needs a target of numbers, but ${found}. Correct it, or use --missing or --numeric.`,
    );
  }
  const common = { path: source.path, rows: y.length, cols: columns.length, y, columns, target, lines: table.lines };
  if (needs.isKernel)
    return {
      ...common,
      X: numericRows(
        source,
        table,
        columns.filter((name) => name !== target && !ignored.has(name)),
      ),
    };
  const types = Object.fromEntries([
    ...numeric.map((name) => [name, "number"]),
    ...categorical.map((name) => [name, "category"]),
    ...prose.map((name) => [name, "text"]),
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
    text: textOptions(flags),
  };
  return { ...common, X: table.rows, table, tableOptions };
}

function fillsOf(columns: readonly string[], given: readonly string[] | undefined): Record<string, string> {
  const entries = splitList(given, (text) => text.split("=").length === 2).map((entry) => {
    const at = entry.lastIndexOf("=");
    if (at < 1) throw new SvmError("INVALID_OPTION", `--fill takes COLUMN=VALUE, got ${JSON.stringify(entry)}.`);
    return [findColumn(columns, entry.slice(0, at), "--fill"), entry.slice(at + 1)];
  });
  return Object.fromEntries(entries);
}
