// New data in a model's own columns. Their types and roles stay, whatever the new cells would suggest.

import type { Rows, Step, TableColumn, TableEncoderOptions } from "@svm/features";
import { loadStep, TableEncoding, TextEncoding } from "@svm/features";
import { toFittedWidth } from "@svm/features/internal";
import { checkList, describe, isList, isRecord, remedy, SvmError, type Warning, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel, Settings } from "@svm/model";
import {
  cellsByName,
  lacksLabel,
  listColumns,
  MissingWords,
  nameMatcher,
  toLabelSets,
  toTableRows,
} from "@svm/table/internal";
import { type Input, inputOf } from "../workflow/input.js";
import type { LabelledRows, Table } from "../workflow/options.js";
import type { Subset } from "../workflow/subset.js";
import { matchClass } from "../workflow/target.js";

export interface NewData {
  /** Its rows also have the columns that give groups and times. */
  readonly input: Input;
  /** The rows to fit. They have no column but those that are learned from. */
  readonly X: Rows;
  /** For a table: the options that encode those. */
  readonly encoder?: TableEncoderOptions;
  /** The steps for the new model's settings, which name no column that is gone. */
  readonly steps: Settings["steps"];
  /** The fitted steps, with the columns that are not learned from back in their table. */
  withUnusedColumns(steps: readonly Step[]): readonly Step[];
}

type Warn = (warnings: readonly Warning[]) => void;

/** Stands in for the target's column where the targets come as a list. No header has this name. */
const NO_COLUMN = "\0";

export function readNewData(model: AnyModel, settings: Settings, data: Table | LabelledRows, warn: Warn): NewData {
  if (!isRecord(data) || !("X" in data || "rows" in data))
    throw new SvmError("INVALID_DATA", `The data must be { rows } or { X, y }, got ${describe(data)}.`);
  const [first] = model.state.steps;
  if (first instanceof TableEncoding) return readTable(model, first, settings, data, warn);
  if (!("X" in data))
    throw new SvmError("INVALID_DATA", "The model has no named columns, so the data must be { X, y }, not { rows }.");
  const given = data as LabelledRows;
  const { X, zeroBased = model.zeroBased ?? undefined } = given;
  const y = given.y ?? (model.kind === "one-class" ? noTargets(X) : undefined);
  const input = inputOf({ ...given, y, zeroBased }, { group: settings.training?.group === false ? false : undefined });
  // Sparse rows may have any width, and a precomputed kernel has a column for each training row.
  if (model.kernel.type !== "precomputed" && !(first instanceof TextEncoding))
    toFittedWidth(X, first?.inputWidth ?? model.state.columns, model.libsvm !== null);
  return { input, X, steps: settings.steps, withUnusedColumns: (steps) => steps };
}

function noTargets(X: Rows): null[] {
  return new Array<null>(Array.isArray(X) ? X.length : (X as { rows: number }).rows).fill(null);
}

function readTable(
  model: AnyModel,
  { table, spelling }: TableEncoding,
  settings: Settings,
  data: Table | LabelledRows,
  warn: Warn,
): NewData {
  const given = toTableRows("X" in data ? data.X : data.rows);
  if (given.length === 0) throw new SvmError("INVALID_DATA", "The data has no rows, so there is nothing to fit.");
  const y = "X" in data ? data.y : undefined;
  if (y !== undefined) checkList("y", y, given.length);
  const { training } = settings;
  const names = table.map(({ name }) => name);
  const cellsOf = cellsByName(given, names);
  const cells = new Map(names.map((name) => [name, cellsOf(name)]));
  const isPresent = ({ name }: TableColumn): boolean => cells.get(name)?.some((cell) => cell !== undefined) ?? false;
  const withRole = (role: string): TableColumn[] =>
    table.filter((column) => column.type === "ignore" && column.reason === role);
  const needsTarget = y === undefined && model.kind !== "one-class";
  const needed = [
    ...table.filter((column) => column.type !== "ignore" && !column.optional),
    ...(needsTarget ? withRole("target") : []),
    ...(training ? [...withRole("group"), ...withRole("weight")] : []),
  ];
  const lacking = needed.find((column) => !isPresent(column));
  if (lacking)
    throw new SvmError(
      "SHAPE_MISMATCH",
      `The new data lacks the column ${describe(lacking.name)}, which the model was trained with.`,
      {
        column: lacking.name,
        remedies: [remedy("Check its spelling, or train a new model without it")],
      },
    );
  if (needsTarget && withRole("target").length === 0)
    throw new SvmError(
      "INVALID_DATA",
      "The model's targets were in no column of its rows, so give the data as { X, y }.",
    );
  warn(columnChanges(table, given, isPresent));

  const kept = table.filter((column) => isPresent(column) || withRole("target").includes(column));
  const used = kept.filter((column) => column.type !== "ignore");
  const rowsWith = (columns: readonly TableColumn[]): Record<string, unknown>[] =>
    given.map((_, row) => Object.fromEntries(columns.map(({ name }) => [name, cells.get(name)?.[row] ?? null])));
  const saved = (settings.steps[0]?.options ?? {}) as TableEncoderOptions;
  const isNamed = (columns: readonly TableColumn[]): ((name: string) => boolean) => {
    const match = nameMatcher(names);
    const chosen = new Set(columns.map(({ name }) => name));
    return (name) => [...match([name]).keys()].some((found) => chosen.has(found));
  };
  const isKept = isNamed(kept);
  const formats = Object.fromEntries(Object.entries(spelling.formats).filter(([name]) => isKept(name)));
  const dialect = { decimal: spelling.decimal ?? undefined, dateOrder: spelling.dateOrder ?? undefined, formats };
  const types = Object.fromEntries(used.map(({ name, type }) => [name, type]));
  const { missing, notMissing, text } = saved;
  const nameOf = (role: string): string | undefined => (training ? withRole(role)[0]?.name : undefined);
  const targets = needsTarget ? withRole("target").map(({ name }) => name) : [NO_COLUMN];
  const rows = rowsWith(kept);
  if (!needsTarget) for (const row of rows) row[NO_COLUMN] = null;
  const lists = "X" in data ? { ...data, weights: data.sampleWeight && Array.from(data.sampleWeight) } : data;
  const input = inputOf(
    { weights: lists.weights, lines: lists.lines, rows, dialect },
    {
      estimator: model.kind === "one-class" ? "OneClassSVM" : "SVC",
      target: targets,
      group: nameOf("group") ?? false,
      weight: nameOf("weight"),
      ignore: kept.filter((column) => column.type === "ignore").map(({ name }) => name),
      types: { ...withColumns(saved, isKept).types, ...types },
      missing,
      notMissing,
      text,
    },
  );
  const fresh: TableEncoderOptions = input.encoder?.options ?? {};
  const encoder: TableEncoderOptions = {
    ...withColumns(saved, isNamed(used)),
    // A table that has grown must not start to keep what one row alone has.
    ...(training && { minCount: Math.max(saved.minCount ?? 1, fresh.minCount ?? 1), missing: fresh.missing }),
    target: undefined,
    group: undefined,
    weight: undefined,
    ignore: [],
    optional: used
      .filter(({ name, optional }) => optional || cells.get(name)?.includes(undefined))
      .map(({ name }) => name),
    types,
    dialect,
  };
  const groups = input.all.groups ?? ("X" in data && data.groups ? Array.from(data.groups) : undefined);
  const labels = asModelHasThem(model, y ? (Array.from(y) as Subset["y"]) : input.all.y, new MissingWords(encoder));
  const options = { ...withColumns(saved, isKept), minCount: encoder.minCount, missing: encoder.missing };
  return {
    input: { ...input, all: { ...input.all, y: labels, groups } },
    X: rowsWith(used),
    encoder,
    steps: settings.steps.with(0, { name: "TableEncoder", options }),
    withUnusedColumns([first, ...others]): Step[] {
      const fitted = new Map(first.table?.map((column) => [column.name, column]));
      const columns = kept.map((column) => fitted.get(column.name) ?? column);
      return [loadStep({ ...first.toJSON(), columns }), ...others];
    },
  };
}

/** A label that is spelt a little differently from a class is that class. */
function asModelHasThem(model: AnyModel, y: Subset["y"], words: MissingWords): Subset["y"] {
  // A few rows may not show that their cells are joined labels.
  if (model.kind === "multi-label" && !y.some(isList))
    return (toLabelSets(y, model.classes)?.sets as Subset["y"] | undefined) ?? y;
  if (model.kind !== "classifier") return y;
  const matches = new Map(
    Array.from(new Set(y), (label) => [
      label,
      lacksLabel(label, words) ? null : matchClass(label as Label, model.classes),
    ]),
  );
  return y.map((label) => matches.get(label) ?? null);
}

/** The options, without what they say of any other column. */
function withColumns(options: TableEncoderOptions, isKept: (name: string) => boolean): TableEncoderOptions {
  const among = <Value>(byName: Readonly<Record<string, Value>> | undefined): Record<string, Value> | undefined =>
    byName && Object.fromEntries(Object.entries(byName).filter(([name]) => isKept(name)));
  const { ignore, optional, types, fill, weights, contrasts } = options;
  return {
    ...options,
    ignore: ignore?.filter(isKept),
    optional: optional?.filter(isKept),
    types: among(types),
    fill: among(fill),
    weights: among(weights),
    contrasts: contrasts?.filter(({ columns }) => columns.every(isKept)),
  };
}

function columnChanges(
  table: readonly TableColumn[],
  rows: readonly object[],
  isPresent: (column: TableColumn) => boolean,
): Warning[] {
  const keys = [...new Set(rows.flatMap(Object.keys))];
  const known = new Set(nameMatcher(table.map(({ name }) => name))(keys).values());
  const added = keys.filter((key) => !known.has(key));
  const gone = table.filter((column) => column.type !== "ignore" && !isPresent(column)).map(({ name }) => name);
  const retrain = remedy("To learn from them, train a new model");
  return [
    ...(added.length > 0
      ? [warning("NEW_COLUMN", `Some columns are not the model's, and are left out. ${listColumns(added)}`, retrain)]
      : []),
    ...(gone.length > 0
      ? [warning("COLUMN_GONE", `No row has some optional columns, which the model now lacks. ${listColumns(gone)}`)]
      : []),
  ];
}
