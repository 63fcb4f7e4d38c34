// From `trainModel`'s data to rows with their targets, weights and groups, and for a table its encoder.

import type { Rows } from "@svm/features";
import { TableEncoder } from "@svm/features";
import { TableLearner } from "@svm/features/internal";
import { checkList, checkOptions, describe, isRecord, remedy, SvmError, toSampleWeights } from "@svm/linalg";
import type { Schema, SchemaOptions } from "@svm/table";
import { defaultTarget } from "@svm/table";
import {
  columnFinder,
  columnFor,
  declaredTypes,
  findGroup,
  findTargets,
  listColumns,
  measureColumn,
  SCHEMA_RULES,
  toTableRows,
  trainingSchema,
  withDeclaredValues,
} from "@svm/table/internal";
import { findMissingMarkers } from "./markers.js";
import type { Note } from "./notes.js";
import { NOTES } from "./notes.js";
import type { LabelledRows, Table, TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";
import { located, locating } from "./subset.js";
import { readTarget, withNumberedClasses } from "./table-target.js";

/** The rows, as either form of data gives them. */
export interface Input {
  readonly all: Subset;
  readonly target: string | undefined;
  readonly zeroBased: boolean | undefined;
  readonly encoder: TableEncoder | undefined;
  readonly notes: readonly Note[];
  readonly schema?: Schema;
  /** For a table. It remembers what it has learned of the last rows that it was given. */
  readonly learnerOf?: (rows: Rows) => TableLearner;
  /** Whether the target holds classes, even if it looks like a quantity. */
  readonly hasClasses?: boolean;
}

const TABLE_OPTIONS = [
  "target",
  "group",
  "weight",
  "ignore",
  "optional",
  "types",
  "fill",
  "missing",
  "notMissing",
  "text",
  "weights",
  "trend",
  "contrasts",
] as const;
/** From this many rows on, what one row alone has is worth little to the model, and may be private to that row. */
const MANY_ROWS = 100;

export function inputOf(data: Table | LabelledRows, options: TrainOptions): Input {
  if (!isRecord(data) || !("X" in data || "rows" in data))
    throw new SvmError("INVALID_DATA", `The data must be { rows } or { X, y }, got ${describe(data)}.`);
  return "X" in data ? fromRows(data as LabelledRows, options) : fromTable(data as Table, options);
}

function fromRows({ X, y, zeroBased, groups, sampleWeight, lines }: LabelledRows, options: TrainOptions): Input {
  const unusable = TABLE_OPTIONS.find((name) => options[name] !== undefined && options[name] !== false);
  if (unusable) throw new SvmError("INVALID_OPTION", `${unusable} is for a table, and the data is { X, y }.`);
  if (options.scale === "rank")
    throw new SvmError("INVALID_OPTION", "Ranks are for a table with named columns.", [
      remedy("Standardise these rows instead", "scale", "standard"),
    ]);
  checkList("y", y);
  const weights = sampleWeight && Array.from(toSampleWeights(sampleWeight, y.length));
  const all = {
    X,
    y: Array.from(y) as Subset["y"],
    groups: groups && options.group !== false ? Array.from(groups) : undefined,
    weights,
    lines,
  };
  return { all, target: undefined, zeroBased, encoder: undefined, notes: [] };
}

function fromTable(table: Table, options: TrainOptions): Input {
  const { ignore, optional, fill, scaleTarget, text, orderBy } = options;
  const { dialect, lines } = table;
  const given = { missing: options.missing, notMissing: options.notMissing };
  const { missing: listed, notMissing } = withDeclaredValues(
    checkOptions("trainModel", given, SCHEMA_RULES),
    table.categories?.values() ?? [],
  );
  const rows = toTableRows(table.rows);
  const columns = table.columns ?? [...new Set(rows.flatMap(Object.keys))];
  const known = new Set([...(listed ?? []), ...(notMissing ?? [])].map(Number));
  const markers = findMissingMarkers(rows, columns).filter((marker) => !known.has(marker));
  const missing = markers.length > 0 ? [...(listed ?? []), ...markers.map(String)] : listed;
  const find = columnFinder(columns);
  const named = typeof options.target === "object" ? options.target.join() : options.target;
  const wanted = named ?? likelyTarget({ ...table, rows, columns }, options);
  const targets = wanted === undefined ? [] : findTargets(columns, wanted);
  const target = wanted === undefined ? undefined : targets.join();
  const described = {
    target,
    group: options.group || undefined,
    weight: options.weight,
    ignore,
    optional,
    types: { ...declaredTypes(table, missing), ...options.types },
    missing,
    notMissing,
    dialect,
    // Whoever asks for the rarest terms gets the rarest categories too.
    minCount: rows.length >= MANY_ROWS && text?.minCount !== 1 ? 2 : 1,
  };
  checkOptions("trainModel", { ...described, types: options.types }, SCHEMA_RULES);
  if (typeof orderBy === "string") find(orderBy);
  const schema = locating({ X: rows, y: [], lines }, () => trainingSchema(rows, described));
  // A row of plain numbers is one vector, which a `Normalizer` scales.
  const scale = options.scale === "unit" && !hasTextOrVectors(schema) ? "none" : options.scale;
  const weight = columnFor(schema, "weight");
  const read = locating({ X: rows, y: [], lines }, () => readTarget(table, targets, options));
  // The user's own folds say which rows belong together.
  const seeksGroup = options.group === undefined && !Array.isArray(options.search?.folds);
  const found = seeksGroup
    ? findGroup(rows, schema, read.y, new Set(Object.keys(described.types).map(find)))
    : undefined;
  const group = found ?? columnFor(schema, "group");
  const kernel = { weights: options.weights, trend: options.trend, contrasts: options.contrasts };
  const short = shortTexts(rows, schema, described);
  // The numbers in a bank line or a URL are private in a table of any size. And a part of the rows may not show that it is text.
  const forShort = short.length > 0 && {
    types: { ...Object.fromEntries(short.map((name) => [name, "text" as const])), ...described.types },
    text: text?.hashing ? text : { ...text, minCount: text?.minCount ?? 2 },
  };
  const encoder = new TableEncoder({ ...described, ...kernel, group, fill, scale, scaleTarget, text, ...forShort });
  // A row with no value is a group of its own.
  const groups =
    group === undefined ? undefined : rows.map((row, k) => ((row[group] ?? "") === "" ? k : `${row[group]}`));
  const all = { X: rows, y: read.y, groups, lines };
  const isOpen = target !== undefined && options.estimator === undefined;
  const { hasClasses, note } = isOpen ? locating(all, () => withNumberedClasses(read, target, all, encoder)) : read;
  const notes = [
    ...(note ? [note] : []),
    ...markers.map(NOTES.marker),
    ...(found === undefined ? [] : [NOTES.group(found)]),
    ...schema.columns.filter(({ role }) => role === "copy").map(({ name }) => NOTES.targetCopy(name)),
  ];
  const own = table.weights && Array.from(toSampleWeights(table.weights, rows.length));
  const weights =
    weight === undefined ? own : weightsIn(weight, rows, all, encoder).map((value, row) => value * (own?.[row] ?? 1));
  let last: { rows: Rows; learner: TableLearner } | undefined;
  const learnerOf = (X: Rows): TableLearner => {
    const keepConstant = options.estimator === "OneClassSVM";
    if (last?.rows !== X) last = { rows: X, learner: new TableLearner(X, encoder.options, { keepConstant }) };
    return last.learner;
  };
  return { all: { ...all, weights }, target, zeroBased: undefined, encoder, schema, learnerOf, hasClasses, notes };
}

/** The columns that are text only by what their pieces say of the target. */
function shortTexts(rows: Table["rows"], { columns }: Schema, options: SchemaOptions): string[] {
  const find = columnFinder(columns.map(({ name }) => name));
  const forced = new Set(Object.keys(options.types ?? {}).map(find));
  const names = columns.filter(({ name, type }) => type === "text" && !forced.has(name)).map(({ name }) => name);
  const { missing, notMissing } = options;
  return names.filter((name) => {
    const alone = rows.map((row) => ({ [name]: row[name] ?? null }));
    return trainingSchema(alone, { missing, notMissing }).columns[0].type !== "text";
  });
}

/** To find outliers no target is needed, so only a column's name makes it one. */
function likelyTarget(
  table: Table & Required<Pick<Table, "columns">>,
  { estimator }: TrainOptions,
): string | undefined {
  const { rows, columns } = table;
  if (estimator === "OneClassSVM") return defaultTarget({ rows, columns });
  const target = defaultTarget(table);
  if (target !== undefined) return target;
  const finding = `No column is clearly the one to predict. ${listColumns(columns)}`;
  throw new SvmError("INVALID_OPTION", finding, [remedy("Name it", "target")]);
}

export function hasTextOrVectors({ columns }: Schema): boolean {
  return columns.some(({ type }) => type === "text" || type === "vector");
}

/** A row with no target needs no weight. */
function weightsIn(name: string, rows: Table["rows"], all: Subset, { options }: TableEncoder): number[] {
  const { values, refuse } = measureColumn(
    name,
    rows.map((row) => row[name]),
    "number",
    options,
  );
  const isUsed = (row: number): boolean => all.y[row] !== null || options.target === undefined;
  const bad = values.findIndex((weight, row) => isUsed(row) && !(weight >= 0 && weight < Infinity));
  if (bad < 0) return Array.from(values, (weight, row) => (isUsed(row) ? weight : 1));
  const negative = `X, row ${bad}, column ${describe(name)}: a weight cannot be negative, got ${values[bad]}.`;
  throw located(all, values[bad] < 0 ? new SvmError("INVALID_DATA", negative, { column: name }) : refuse(bad));
}
