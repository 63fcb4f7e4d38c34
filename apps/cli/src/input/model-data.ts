// Data for a model that exists: read the way its training file was.

import { type Label, type Model, matchClass, type Spelling, SvmError, spellingOf, type TableColumn } from "@svm/core";
import type { CsvData } from "@svm/data";
import { nameMatcher } from "@svm/linalg";
import { printMessage } from "../terminal/print.js";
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
} from "./dataset.js";
import { checkOneStandardInput, readLibsvmFor, readModel } from "./files.js";
import { withoutSerials } from "./kernel-data.js";
import { warnOfNewValues } from "./new-values.js";

/** What a model, or an encoder that has seen the training file, knows of its input. */
export type ModelInput = Pick<Model, "table" | "zeroBased"> & {
  readonly classes?: readonly Label[];
  readonly isKernel?: boolean;
  readonly spelling?: Partial<Spelling>;
};

function inputOf(model: Model): ModelInput {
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
  return [model, await readDataFor(inputOf(model), dataPath, flags)];
}

/** Where a CSV file lacks the target, the data set has no `target` and every `y` is `null`. */
export async function readDataFor(model: ModelInput, path: string, flags: DataFlags): Promise<Dataset> {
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

/** The training file's decimal mark and date order are used only where this file's own values are ambiguous. */
function readLikeTraining(
  spelling: ModelInput["spelling"],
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
  const hasWarning = (code: string): boolean => csv.warnings.some((warning) => warning.code === code);
  // Where commas do not separate the cells, 1.200 raises no warning, though the training file may have written 1200 so.
  const mayBeGrouped =
    spelling?.decimal === "," &&
    !given.decimal &&
    csv.dialect.decimal === "." &&
    (csv.dialect.separator !== "," || csv.columns.length === 1);
  const fitsCommas = (): boolean =>
    readCsv(source, { ...flags, decimal: "," }, hints).warnings.every(({ code }) => code !== "STRAY_VALUE");
  const decimal = (hasWarning("AMBIGUOUS_NUMBER") || (mayBeGrouped && fitsCommas())) && spelling?.decimal;
  const dateOrder = hasWarning("AMBIGUOUS_DATE") && spelling?.dateOrder;
  return decimal || dateOrder
    ? readCsv(source, { ...flags, ...(decimal && { decimal }), ...(dateOrder && { dateOrder }) }, hints)
    : csv;
}

function csvFor({ table, classes, spelling }: ModelInput, source: Source, flags: DataFlags): Dataset {
  const trained = table?.find((column) => column.type === "ignore" && column.reason === "target")?.name;
  const wanted = flags.target ?? trained;
  const hasTextTarget = classes !== undefined && typeof classes[0] !== "number";
  const namesOf = (...types: TableColumn["type"][]): string[] =>
    (table ?? []).filter(({ name, type }) => types.includes(type) && name !== wanted).map(({ name }) => name);
  const numbers = namesOf("number");
  // A column that was left out may have a name like that of one in use.
  const alike = new Set(nameMatcher(numbers)(namesOf("ignore")).values());
  const text = [
    ...namesOf("category", "ignore").filter((name) => !alike.has(name)),
    ...(hasTextTarget && wanted ? [wanted] : []),
  ];
  const names = [
    ...namesOf("number", "date", "category", "ignore"),
    ...(wanted && !/^\d+$/.test(wanted) ? [wanted] : []),
  ];
  let csv = readLikeTraining(spelling, source, flags, { names, text, numbers, formats: spelling?.formats });
  if (table && !csv.dialect.header) {
    const order = namesByPlace(table, trained, csv, source);
    const places = new Map(order.map((name, k) => [name, csv.columns[k]]));
    const byPlace = (chosen: string[]): string[] => chosen.flatMap((name) => places.get(name) ?? []);
    const formats = Object.fromEntries(
      Object.entries(spelling?.formats ?? {}).flatMap(([name, format]) =>
        byPlace([name]).map((place) => [place, format]),
      ),
    );
    const hints = { text: byPlace(text), numbers: byPlace(numbers), formats };
    csv = renamed(readLikeTraining(spelling, source, { ...flags, header: false }, hints), order);
  }
  const { columns, rows, lines } = csv;
  const found = nameMatcher(table?.map(({ name }) => name) ?? [])(columns);
  const target =
    flags.target === undefined
      ? trained === undefined
        ? undefined
        : found.get(trained)
      : findColumn(columns, flags.target, "--target");
  const ignore = new Set(findColumns(columns, flags.ignore, "--ignore"));
  const used = new Set(
    table
      ? namesOf("number", "date", "category").flatMap((name) => found.get(name) ?? [])
      : columns.filter((name) => name !== target && !ignore.has(name)),
  );
  printCsvWarnings(source, csv, (column) => column === target || used.has(column));
  if (table) warnOfNewValues(table, spelling, csv, found);
  const blankLine = firstGap(csv);
  const labels = rows.map((row) => (target === undefined ? null : row[target]));
  const y = classes ? labels.map((label) => (label === null ? null : matchClass(label, classes))) : labels;
  const cellsAsWritten = (chosen: readonly string[]): string[][] => {
    const written = readCsv(source, flags, { names, text, numbers, verbatim: true });
    const keys = chosen.map((name) => written.columns[columns.indexOf(name)]);
    return written.rows.map((row) => keys.map((key) => String(row[key] ?? "")));
  };
  return {
    path: source.path,
    featureColumns: table ? undefined : [...used],
    cellsAsWritten,
    X: table ? rows : numericRows(source, csv, [...used]),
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
  const nameOf = new Map(csv.columns.map((column, k) => [column, names[k]]));
  const warnings = csv.warnings.map((warning) => ({ ...warning, column: nameOf.get(warning.column ?? "") }));
  const formats = Object.fromEntries(
    Object.entries(csv.dialect.formats ?? {}).map(([column, format]) => [nameOf.get(column), format]),
  );
  return { ...csv, columns: names, rows, warnings, dialect: { ...csv.dialect, formats } };
}
