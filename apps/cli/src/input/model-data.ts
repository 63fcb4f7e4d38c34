// Data for a model that exists: read the way its training file was.

import { type Label, type Model, SvmError, type TableColumn } from "@svm/core";
import { type Spelling, spellingOf, wordOf } from "@svm/core/internal";
import type { CsvData } from "@svm/data";
import { printMessage, printWarnings } from "../output/terminal.js";
import { type DataFlags, indexBase } from "./data-flags.js";
import {
  type Dataset,
  findColumn,
  findColumns,
  libsvmDataset,
  listColumns,
  numericRows,
  openData,
  printCsvWarnings,
  readCsv,
  type Source,
  sameName,
} from "./dataset.js";
import { checkOneStandardInput, readLibsvmFor, readModel } from "./files.js";
import { withoutSerials } from "./kernel-data.js";

/** What a model, or an encoder that has seen the training file, knows of its input. */
export type Expecting = Pick<Model, "table" | "zeroBased"> & {
  readonly classes?: readonly Label[];
  readonly isKernel?: boolean;
  readonly spelling?: Partial<Spelling>;
};

function expectingOf(model: Model): Expecting {
  const { table, zeroBased } = model;
  return {
    table,
    zeroBased,
    isKernel: model.kernel.type === "precomputed",
    classes: model.kind === "classifier" ? model.classes : undefined,
    spelling: spellingOf(model),
  };
}

export async function readModelAndData(
  modelPath: string,
  dataPath: string,
  flags: DataFlags & { readonly threads?: number },
): Promise<[Model, Dataset]> {
  checkOneStandardInput(modelPath, dataPath);
  const model = await readModel(modelPath, flags.threads, indexBase(flags));
  if (model.libsvm && model.kernel.type === "precomputed") {
    const { X, y } = await readLibsvmFor(model, dataPath);
    return [model, { path: dataPath, X, y, rows: X.rows, cols: X.cols }];
  }
  return [model, await readDataFor(expectingOf(model), dataPath, flags)];
}

/** Where a CSV file lacks the target, the data set has no `target` and every `y` is `null`. */
export async function readDataFor(model: Expecting, path: string, flags: DataFlags): Promise<Dataset> {
  const source = await openData(path, flags, model.table !== null);
  if (source.format === "csv") return csvFor(model, source, flags);
  if (model.isKernel && (indexBase(flags) ?? model.zeroBased) === false)
    return withoutSerials(libsvmDataset(source, { ...flags, oneBased: false }, true));
  if (!model.table) return libsvmDataset(source, flags, model.zeroBased ?? undefined);
  throw new SvmError(
    "INVALID_FILE",
    `${path} is LIBSVM text, but the model takes named columns. Give CSV (with --format csv, if this is).`,
  );
}

/** The training file's decimal mark and date order settle only what this file leaves open. */
function readLike(
  spelling: Expecting["spelling"],
  source: Source,
  given: DataFlags,
  hints: Parameters<typeof readCsv>[2],
): CsvData {
  const [missing, notMissing] = (["missing", "notMissing"] as const).map((name) => [
    ...(spelling?.[name] ?? []),
    ...(given[name] ?? []),
  ]);
  const flags = { ...given, missing, notMissing };
  const csv = readCsv(source, flags, hints);
  const doubts = (code: string): boolean => csv.warnings.some((warning) => warning.code === code);
  const decimal = doubts("AMBIGUOUS_NUMBER") && spelling?.decimal;
  const dateOrder = doubts("AMBIGUOUS_DATE") && spelling?.dateOrder;
  return decimal || dateOrder
    ? readCsv(source, { ...flags, ...(decimal && { decimal }), ...(dateOrder && { dateOrder }) }, hints)
    : csv;
}

function csvFor({ table, classes, spelling }: Expecting, source: Source, flags: DataFlags): Dataset {
  const trained = table?.find((column) => column.type === "ignore" && column.reason === "target")?.name;
  const wanted = flags.target ?? trained;
  const hasTextTarget = classes !== undefined && typeof classes[0] !== "number";
  const namesOf = (...types: TableColumn["type"][]): string[] =>
    (table ?? []).filter(({ name, type }) => types.includes(type) && name !== wanted).map(({ name }) => name);
  const text = [...namesOf("category", "ignore"), ...(hasTextTarget && wanted ? [wanted] : [])];
  const names = [
    ...namesOf("number", "date", "category", "ignore"),
    ...(wanted && !/^\d+$/.test(wanted) ? [wanted] : []),
  ];
  let csv = readLike(spelling, source, flags, { names, text, numbers: namesOf("number") });
  if (table && !csv.dialect.header) {
    const order = namesByPlace(table, trained, csv, source);
    const byPlace = (chosen: string[]): string[] => csv.columns.filter((_, k) => chosen.includes(order[k]));
    csv = renamed(
      readLike(
        spelling,
        source,
        { ...flags, header: false },
        { text: byPlace(text), numbers: byPlace(namesOf("number")) },
      ),
      order,
    );
  }
  const { columns, rows, lines } = csv;
  const target =
    flags.target === undefined
      ? columns.find((name) => trained !== undefined && sameName(name, trained))
      : findColumn(columns, flags.target, "--target");
  const ignore = findColumns(columns, flags.ignore, "--ignore");
  const used = table
    ? namesOf("number", "date", "category")
    : columns.filter((name) => name !== target && !ignore.includes(name));
  printCsvWarnings(source, csv, (column) => column === target || used.some((name) => sameName(name, column)));
  if (table) warnOfUnseen(table, csv);
  const blankLine = firstGap(csv);
  const y = rows.map((row) => (target === undefined ? null : asClass(row[target], classes)));
  return {
    path: source.path,
    X: table ? rows : numericRows(source, csv, used),
    y,
    rows: rows.length,
    cols: columns.length,
    columns,
    target,
    lines,
    blankLine,
  };
}

/** The first line between two rows that holds none. */
function firstGap({ rows, lines }: CsvData): number | undefined {
  const endOf = (k: number): number => lines[k] + Object.values(rows[k]).join().split("\n").length;
  const before = lines.findIndex((line, k) => lines[k + 1] > line + 1 && lines[k + 1] > endOf(k));
  return before < 0 ? undefined : endOf(before);
}

/** A file with no header must have the training file's columns in their order, with or without the target. */
function namesByPlace(
  table: readonly TableColumn[],
  target: string | undefined,
  { columns }: CsvData,
  { path }: Source,
): string[] {
  const all = table.map(({ name }) => name);
  const order = [all, all.filter((name) => name !== target)].find(({ length }) => length === columns.length);
  // An object lists keys such as "2024" first, so their place in the file is not known.
  if (!order || all.some((name) => /^\d+$/.test(name)))
    throw new SvmError(
      "INVALID_FILE",
      `${path} has ${columns.length} columns and no header that names the model's. ${listColumns(all)}`,
    );
  if (all.some((name) => !/^column\d+$/.test(name)))
    printMessage(`note: ${path} has no header, so its columns are taken in the training file's order.`);
  return order;
}

function renamed(csv: CsvData, names: string[]): CsvData {
  const rows = csv.rows.map((row) => Object.fromEntries(names.map((name, k) => [name, row[csv.columns[k]]])));
  const warnings = csv.warnings.map((warning) => ({
    ...warning,
    column: names[csv.columns.indexOf(warning.column ?? "")],
  }));
  return { ...csv, columns: names, rows, warnings };
}

/** CSV has no types, so a label is the class that is written the same. */
function asClass(label: Label | null, classes: readonly Label[] | undefined): Label | null {
  if (label === null || !classes || classes.includes(label)) return label;
  const alike = classes.filter((known) => wordOf(String(known)) === wordOf(String(label)));
  return alike.length === 1 ? alike[0] : typeof classes[0] === "string" ? String(label) : label;
}

function warnOfUnseen(table: readonly TableColumn[], { columns, rows, lines }: CsvData): void {
  for (const column of table) {
    const name = columns.find((other) => sameName(other, column.name));
    if (column.type !== "category" || name === undefined) continue;
    const known = new Set(
      column.categories.flatMap((category) => [category.toLowerCase(), Number(category || NaN) || category]),
    );
    const isUnseen = (cell: string): boolean => !known.has(cell.toLowerCase()) && !known.has(Number(cell));
    const unseen = [...rows.keys()].filter((k) => rows[k][name] !== null && isUnseen(String(rows[k][name])));
    if (unseen.length === 0) continue;
    const example = `${JSON.stringify(rows[unseen[0]][name])} on line ${lines[unseen[0]]}`;
    const message = `${JSON.stringify(name)} has a value that training never saw in ${unseen.length} of the rows, such as ${example}. It counts as none of the known ones.`;
    printWarnings([{ code: "UNSEEN_CATEGORY", message }]);
  }
}
