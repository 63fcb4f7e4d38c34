// Data for a model that exists: read the way its training file was.

import {
  type AnyModel,
  featuresOf,
  type Label,
  type LoadOptions,
  type Matrix,
  type Model,
  matchClass,
  SvmError,
  spellingOf,
} from "@svm/core";
import { asNumbers, cellsOf, type FileTable, firstBlankLine, readBySchema } from "@svm/data/internal";
import type { Spelling } from "@svm/table";
import {
  findTargets,
  fromLabelColumns,
  listColumns,
  schemaOf,
  targetColumns,
  targetOf,
  toLabelSets,
} from "@svm/table/internal";
import { printMessage } from "../terminal/print.js";
import { isWideArff, npyDataset, sparseArffDataset } from "./arrays.js";
import { type DataFlags, indexBase } from "./data-flags.js";
import { type Dataset, findColumns, findTarget, libsvmDataset, numericRows, withLineNumbers } from "./dataset.js";
import { checkOneStandardInput, readLibsvmFor, readModel, withFileName } from "./files.js";
import { withoutSerials } from "./kernel-data.js";
import { notePositions, rowsByPosition } from "./positions.js";
import { openData, type Source } from "./source.js";
import { fileOptions, printFileWarnings } from "./tables.js";

/** What a model, or an encoder that has seen the training file, knows of its input. */
export type ModelInput = Pick<Model, "table" | "zeroBased"> & {
  readonly classes?: readonly Label[];
  /** Whether each row has a set of labels. */
  readonly hasSets?: boolean;
  readonly isKernel?: boolean;
  /** Whether its rows are bare strings. */
  readonly takesText?: boolean;
  readonly spelling?: Spelling;
  /** In place of `table`, for an imported model that encodes its columns but has no names for them. */
  readonly unnamed?: Model["table"];
};

function inputOf(model: AnyModel): ModelInput {
  const { table, zeroBased } = model;
  const [first] = model.state.steps;
  const isUnnamed = first !== undefined && "byPosition" in first && first.byPosition;
  return {
    table: isUnnamed ? null : table,
    unnamed: isUnnamed ? table : null,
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
  if (source.format !== "libsvm") return tableFor(model, source, flags);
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
    hasSets &&
    toLabelSets(labels, classes ?? [])?.sets.map(
      (set) => set?.map((label) => matchClass(label, classes ?? [])) ?? null,
    );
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

function tableFor(model: ModelInput, source: Source, flags: DataFlags): Dataset {
  const { table, classes, spelling, takesText, hasSets, unnamed } = model;
  const { path } = source;
  const schema = table && spelling ? schemaOf(table, spelling) : undefined;
  const hasTextLabels = hasSets || (classes !== undefined && typeof classes[0] !== "number");
  const options = {
    ...fileOptions(flags),
    target: flags.target,
    hasTextLabels,
    classes: hasSets ? undefined : classes,
  };
  const later = withFileName(path, () => readBySchema(source, schema, options));
  const { table: file, found } = later;
  if (!table && isWideArff(file)) return sparseArffDataset(source, file, flags);
  if (later.isByPlace)
    printMessage(`note: ${path} has no header, so its columns are taken in the training file's order.`);
  const { columns, lines } = file;
  const rows = withFileName(path, () => file.rows);
  const trained = schema && targetOf(schema);
  const target =
    flags.target === undefined ? trained && targetColumns(columns, trained)?.join() : findTarget(columns, flags.target);
  const targets = target === undefined ? [] : findTargets(columns, target);
  const ignore = new Set(findColumns(columns, flags.ignore, "--ignore"));
  const used = new Set(
    schema
      ? schema.columns.flatMap(({ name, type }) => (type && found.get(name)) ?? [])
      : columns.filter((name) => !targets.includes(name) && !ignore.has(name)),
  );
  printFileWarnings(source, file, (column) => column === target || used.has(column));
  if (!table && !takesText && !model.isKernel && used.size > 1 && file.dialect?.header !== false)
    notePositions([...used]);
  const cells = target === undefined ? rows.map(() => null) : cellsOf(file, target);
  const labelsOf = (): unknown[] => {
    if (targets.length > 1)
      return fromLabelColumns(
        targets,
        targets.map((name) => cellsOf(file, name)),
      );
    return file.dialect || hasTextLabels ? cells : asNumbers(cells);
  };
  const y = withLineNumbers({ path, lines }, () => matchClasses(labelsOf() as Dataset["y"], classes, hasSets));
  const cellsAsWritten = (chosen: readonly string[]): string[][] => {
    const written = chosen.map(later.asWritten);
    return rows.map((_, row) => written.map((cells) => cells[row]));
  };
  return {
    path,
    featureColumns: table ? undefined : [...used],
    cellsAsWritten,
    X: table
      ? rows
      : unnamed
        ? rowsByPosition(path, later, [...used], unnamed)
        : (takesText ? textRows : numericRows)(source, file, [...used]),
    y,
    rows: rows.length,
    cols: columns.length,
    columns,
    target,
    lines,
    dialect: file.dialect,
    sampleWeight: file.weights,
    blankLine: firstBlankLine(file),
  };
}
