// Data for a model that exists: read the way its training file was.

import {
  type AnyModel,
  featuresOf,
  type Label,
  type LoadOptions,
  type Matrix,
  type Model,
  matchClass,
  type Spelling,
  SvmError,
  spellingOf,
  type TableColumn,
  toLabelSets,
} from "@svm/core";
import { nameMatcher } from "@svm/linalg";
import { printMessage } from "../terminal/print.js";
import { npyDataset, sparseArffDataset } from "./arrays.js";
import { type DataFlags, indexBase } from "./data-flags.js";
import { type Dataset, findColumn, findColumns, libsvmDataset, listColumns, numericRows } from "./dataset.js";
import { checkOneStandardInput, readLibsvmFor, readModel } from "./files.js";
import { withoutSerials } from "./kernel-data.js";
import { warnOfNewValues } from "./new-values.js";
import { openData, type Source } from "./source.js";
import { asNumbers, cellsOf, type FileTable, type Hints, printFileWarnings, readTable } from "./tables.js";

const USED = ["number", "date", "time", "category", "text", "vector"] as const;

/** What a model, or an encoder that has seen the training file, knows of its input. */
export type ModelInput = Pick<Model, "table" | "zeroBased"> & {
  readonly classes?: readonly Label[];
  /** Whether each row has a set of labels. */
  readonly hasSets?: boolean;
  readonly isKernel?: boolean;
  /** Whether its rows are bare strings. */
  readonly takesText?: boolean;
  readonly spelling?: Partial<Spelling>;
};

function inputOf(model: AnyModel): ModelInput {
  const { table, zeroBased } = model;
  return {
    table,
    zeroBased,
    takesText: !table && featuresOf(model).at(0).type !== "number",
    isKernel: model.kernel.type === "precomputed",
    classes: "classes" in model ? model.classes : undefined,
    hasSets: model.kind === "multi-label",
    spelling: spellingOf(model),
  };
}

export async function readModelAndData(
  modelPath: string,
  dataPath: string,
  flags: DataFlags & Pick<LoadOptions, "threads" | "backend">,
): Promise<[AnyModel, Dataset]> {
  checkOneStandardInput(modelPath, dataPath);
  const model = await readModel(modelPath, flags, indexBase(flags));
  if (model.libsvm && model.kernel.type === "precomputed") {
    const { X, y } = await readLibsvmFor(model, dataPath);
    return [model, { path: dataPath, X, y, rows: X.rows, cols: X.cols }];
  }
  return [model, await readDataFor(inputOf(model), dataPath, flags)];
}

/** Where a table lacks the target, the data set has no `target` and every `y` is `null`. */
export async function readDataFor(model: ModelInput, path: string, flags: DataFlags): Promise<Dataset> {
  const source = await openData(path, flags, model.table !== null || model.takesText === true);
  if (source.format === "npy") return arrayFor(model, await npyDataset(source, flags));
  if (source.format !== "libsvm")
    return (!model.table && sparseArffDataset(source, flags)) || tableFor(model, source, flags);
  if (model.isKernel && (indexBase(flags) ?? model.zeroBased) === false)
    return withoutSerials(libsvmDataset(source, { ...flags, oneBased: false }, true));
  if (!model.table) return libsvmDataset(source, flags, model.zeroBased ?? undefined, model.hasSets);
  throw new SvmError(
    "INVALID_FILE",
    `${path} is LIBSVM text, but the model takes named columns. Give CSV (with --format csv, if this is).`,
  );
}

/** A model of a table takes an array's rows as its one vector, or as its numbers in their order. */
function arrayFor({ table, classes, hasSets }: ModelInput, data: Dataset): Dataset {
  const y = matchClasses(data.y, classes, hasSets);
  if (!table) return { ...data, y };
  const used = table.filter(({ type }) => type !== "ignore");
  const rows = (data.X as Matrix).toRows();
  if (used.length === 1 && used[0].type === "vector")
    return { ...data, y, X: rows.map((row) => ({ [used[0].name]: row })) };
  // An object lists keys such as "2024" first, so their place in the training file is not known.
  const areOrdered = used.every(({ name }, k) => !/^\d+$/.test(name) || name === String(k));
  if (used.length === data.cols && areOrdered && used.every(({ type }) => type === "number"))
    return { ...data, y, X: rows.map((row) => Object.fromEntries(used.map(({ name }, k) => [name, row[k]]))) };
  const names = listColumns(used.map(({ name }) => name));
  throw new SvmError(
    "SHAPE_MISMATCH",
    `${data.path} has ${data.cols} numbers in a row, but the model takes named columns. ${names}`,
  );
}

function matchClasses(labels: Dataset["y"], classes: readonly Label[] | undefined, hasSets?: boolean): Dataset["y"] {
  const sets =
    hasSets && toLabelSets(labels, true)?.map((set) => set?.map((label) => matchClass(label, classes ?? [])) ?? null);
  if (sets) return sets as unknown as Dataset["y"];
  return classes ? labels.map((label) => (label === null ? null : matchClass(label, classes))) : labels;
}

/** For a model that starts with a `TextVectorizer`. */
function textRows({ path }: Source, file: FileTable, columns: readonly string[]): string[] {
  if (columns.length === 1) return cellsOf(file, columns[0]).map((cell) => String(cell ?? ""));
  throw new SvmError(
    "INVALID_FILE",
    `The model takes one column of text. Name the others of ${path} with --target and --ignore. ${listColumns(columns)}`,
  );
}

/** The training file's decimal mark and date order are used only where this file's own values are ambiguous. */
function readLikeTraining(spelling: ModelInput["spelling"], source: Source, given: DataFlags, hints: Hints): FileTable {
  const [missing, notMissing] = (["missing", "notMissing"] as const).map((name) => [
    ...(spelling?.[name] ?? []),
    ...(given[name] ?? []),
  ]);
  const flags = { ...given, missing, notMissing };
  const file = readTable(source, flags, hints);
  if (!file.dialect) return file;
  const hasWarning = (code: string): boolean => file.warnings.some((warning) => warning.code === code);
  // Where commas do not separate the cells, 1.200 raises no warning, though the training file may have written 1200 so.
  const mayBeGrouped =
    spelling?.decimal === "," &&
    !given.decimal &&
    file.dialect.decimal === "." &&
    (file.dialect.separator !== "," || file.columns.length === 1);
  const fitsCommas = (): boolean =>
    readTable(source, { ...flags, decimal: "," }, hints).warnings.every(({ code }) => code !== "STRAY_VALUE");
  const decimal = (hasWarning("AMBIGUOUS_NUMBER") || (mayBeGrouped && fitsCommas())) && spelling?.decimal;
  const dateOrder = hasWarning("AMBIGUOUS_DATE") && spelling?.dateOrder;
  return decimal || dateOrder
    ? readTable(source, { ...flags, ...(decimal && { decimal }), ...(dateOrder && { dateOrder }) }, hints)
    : file;
}

function tableFor(
  { table, classes, spelling, takesText, hasSets }: ModelInput,
  source: Source,
  flags: DataFlags,
): Dataset {
  const trained = table?.find((column) => column.type === "ignore" && column.reason === "target")?.name;
  const wanted = flags.target ?? trained;
  const hasTextTarget = hasSets || (classes !== undefined && typeof classes[0] !== "number");
  const namesOf = (...types: TableColumn["type"][]): string[] =>
    (table ?? []).filter(({ name, type }) => types.includes(type) && name !== wanted).map(({ name }) => name);
  const numbers = namesOf("number");
  // A column that was left out may have a name like that of one in use.
  const alike = new Set(nameMatcher(numbers)(namesOf("ignore")).values());
  const text = [
    ...namesOf("category", "text", "time", "vector", "ignore").filter((name) => !alike.has(name)),
    ...(hasTextTarget && wanted ? [wanted] : []),
  ];
  const names = [...namesOf(...USED, "ignore"), ...(wanted && !/^\d+$/.test(wanted) ? [wanted] : [])];
  let file = readLikeTraining(spelling, source, flags, { names, text, numbers, formats: spelling?.formats });
  if (table && file.dialect?.header === false) {
    const order = namesByPlace(table, trained, file, source);
    const places = new Map(order.map((name, k) => [name, file.columns[k]]));
    const byPlace = (chosen: string[]): string[] => chosen.flatMap((name) => places.get(name) ?? []);
    const formats = Object.fromEntries(
      Object.entries(spelling?.formats ?? {}).flatMap(([name, format]) =>
        byPlace([name]).map((place) => [place, format]),
      ),
    );
    const hints = { text: byPlace(text), numbers: byPlace(numbers), formats };
    file = renamed(readLikeTraining(spelling, source, { ...flags, header: false }, hints), order);
  }
  const { columns, rows, lines } = file;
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
      ? namesOf(...USED).flatMap((name) => found.get(name) ?? [])
      : columns.filter((name) => name !== target && !ignore.has(name)),
  );
  printFileWarnings(source, file, (column) => column === target || used.has(column));
  if (table) warnOfNewValues(table, spelling, file, found);
  const blankLine = firstGap(file);
  const cells = target === undefined ? rows.map(() => null) : cellsOf(file, target);
  const y = matchClasses((file.dialect || hasTextTarget ? cells : asNumbers(cells)) as Dataset["y"], classes, hasSets);
  const cellsAsWritten = (chosen: readonly string[]): string[][] => {
    const written = readTable(source, flags, { names, text, numbers, verbatim: true });
    const keys = chosen.map((name) => written.columns[columns.indexOf(name)]);
    return written.rows.map((row) =>
      keys.map((key) => (Array.isArray(row[key]) ? JSON.stringify(row[key]) : String(row[key] ?? ""))),
    );
  };
  return {
    path: source.path,
    featureColumns: table ? undefined : [...used],
    cellsAsWritten,
    X: table ? rows : (takesText ? textRows : numericRows)(source, file, [...used]),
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
function firstGap({ rows, lines, dialect }: FileTable): number | undefined {
  if (!dialect || !lines) return undefined;
  const endOf = (k: number): number => lines[k] + Object.values(rows[k]).join().split("\n").length;
  const before = lines.findIndex((line, k) => lines[k + 1] > line + 1 && lines[k + 1] > endOf(k));
  return before < 0 ? undefined : endOf(before);
}

/** A file with no header must have the training file's columns in their order, with or without the target. */
function namesByPlace(
  table: readonly TableColumn[],
  target: string | undefined,
  { columns }: FileTable,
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

function renamed(file: FileTable, names: string[]): FileTable {
  const rows = file.rows.map((row) => Object.fromEntries(names.map((name, k) => [name, row[file.columns[k]]])));
  const nameOf = new Map(file.columns.map((column, k) => [column, names[k]]));
  const warnings = file.warnings.map((warning) => ({ ...warning, column: nameOf.get(warning.column ?? "") }));
  const formats = Object.fromEntries(
    Object.entries(file.dialect?.formats ?? {}).map(([column, format]) => [nameOf.get(column), format]),
  );
  return { ...file, columns: names, rows, warnings, dialect: file.dialect && { ...file.dialect, formats } };
}
