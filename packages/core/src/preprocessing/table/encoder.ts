import { SvmError } from "@svm/linalg";
import {
  BOOLEAN,
  checkOptions,
  describe,
  isRecord,
  LIST,
  oneOf,
  type Rule,
  toSampleWeights,
} from "@svm/linalg/internal";
import { frozenCopy } from "../../estimators/options.js";
import type { Rows } from "../../models/input.js";
import { Transformer, type TransformerFitOptions } from "../step.js";
import { cellsOf, folded, isMissing, isPlain, type TableRow, textOf, toTableRows, type Words } from "./cells.js";
import type { TableColumn } from "./columns.js";
import { TableEncoding } from "./encoding.js";
import { inferType, uselessness, type ValueType } from "./infer.js";
import { type Lesson, learnCategories, learnMeasure, type TableScale } from "./learn.js";
import { tableWarnings } from "./warnings.js";

/** Columns are named whatever their letter case. */
export interface TableEncoderOptions {
  /** The column that `y` came from, if the rows still hold it. Unless given, it is any column equal to `y`. */
  readonly target?: string;
  /** Columns to leave out. */
  readonly ignore?: readonly string[];
  /** Settles what a column is, and keeps it even if it looks useless. */
  readonly types?: Readonly<Record<string, ValueType>>;
  /** By column, what stands in for a missing value. Unless given, the median, or a category of its own. */
  readonly fill?: Readonly<Record<string, number | string | boolean>>;
  /** More values that mean missing, such as "unknown" or "-999". */
  readonly missing?: readonly string[];
  /** Words that are values, though they would usually mean missing, as "NA" for Namibia. */
  readonly notMissing?: readonly string[];
  /** The `dialect` that `parseCsv` found. The model keeps its decimal mark and date order for the command line. */
  readonly dialect?: { readonly decimal?: "." | ","; readonly dateOrder?: "dmy" | "mdy" };
  /** Of numbers and dates. "standard" unless given; "minmax" maps onto [−1, 1]. */
  readonly scale?: TableScale;
  /** Whether a regression sees its target standardised, so that C and epsilon suit any units. True unless given. */
  readonly scaleTarget?: boolean;
}

const isText = (value: unknown): boolean => typeof value === "string";
const TEXTS: Rule = {
  expected: "an array of strings",
  accepts: (value) => Array.isArray(value) && value.every(isText),
};
const byColumn = ({ expected, accepts }: Rule): Rule => ({
  expected: `an object that gives each column ${expected}`,
  accepts: (value) => isRecord(value) && !(Symbol.iterator in value) && Object.values(value).every(accepts),
});

const DIALECT: Rule = {
  expected: "the dialect from parseCsv",
  accepts: (value) =>
    isRecord(value) &&
    oneOf(".", ",").accepts(value.decimal ?? ".") &&
    oneOf("dmy", "mdy").accepts(value.dateOrder ?? "dmy"),
};

/** The first step of a pipeline on plain objects. `model.table` says what it made of each column. */
export class TableEncoder extends Transformer {
  readonly name = "TableEncoder";
  readonly options: TableEncoderOptions & Required<Omit<TableEncoderOptions, "target" | "dialect">>;

  constructor(options: TableEncoderOptions = {}) {
    super();
    const given = checkOptions(this.name, options, {
      target: { expected: "a column's name", accepts: isText },
      ignore: TEXTS,
      types: byColumn(oneOf("number", "category", "date")),
      fill: byColumn({ expected: "a value", accepts: isPlain }),
      missing: TEXTS,
      notMissing: TEXTS,
      dialect: DIALECT,
      scale: oneOf("standard", "minmax", "none"),
      scaleTarget: BOOLEAN,
    });
    this.options = frozenCopy({
      ignore: [],
      types: {},
      fill: {},
      missing: [],
      notMissing: [],
      scale: "standard",
      scaleTarget: true,
      ...given,
    });
    Object.freeze(this);
  }

  /** `y` serves only to find the target among the columns. */
  fit(X: Rows, options: TransformerFitOptions & { readonly y?: ArrayLike<unknown> } = {}): TableEncoding {
    const { sampleWeight, y } = checkOptions("A TableEncoder's fit", options, { sampleWeight: LIST, y: LIST });
    const rows = toTableRows(X);
    if (rows.length === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to fit.");
    const weights = toSampleWeights(sampleWeight, rows.length);
    const names = columnNames(rows);
    const named = (name: string): string => findColumn(names, name);
    const { missing: more, notMissing, dialect, scale } = this.options;
    const words = {
      missing: more,
      notMissing,
      decimal: dialect?.decimal ?? null,
      dateOrder: dialect?.dateOrder ?? null,
    };
    const target = this.options.target === undefined ? undefined : named(this.options.target);
    const ignored = new Set(this.options.ignore.map(named));
    const types = new Map(Object.entries(this.options.types).map(([name, type]) => [named(name), type]));
    const fills = new Map(Object.entries(this.options.fill).map(([name, fill]) => [named(name), fill]));

    const decide = (name: string, keepsIdentifiers: boolean): TableColumn => {
      if (name === target || ignored.has(name))
        return { name, type: "ignore", reason: name === target ? "target" : "asked" };
      const cells = cellsOf(rows, name);
      const isTarget = target === undefined && y !== undefined && names.length > 1 && isCopyOf(y, cells, weights);
      if (isTarget && !types.has(name)) return { name, type: "ignore", reason: "target" };
      const { missing, ...present } = lessonOf(name, cells, weights, words);
      const lesson = { ...present, fill: fills.get(name) };
      const type = types.get(name) ?? inferType(lesson);
      const reason = types.has(name) ? undefined : uselessness(lesson, type, missing);
      if (reason && !(reason === "identifier" && keepsIdentifiers && type === "number"))
        return { name, type: "ignore", reason };
      const common = { name, missing, optional: cells.includes(undefined) };
      return type === "category"
        ? { ...common, type, ...learnCategories(lesson) }
        : { ...common, type, ...learnMeasure(lesson, type, scale) };
    };
    // With nothing else to learn from, 1, 2, 3 … is the x of a curve.
    for (const keepsIdentifiers of [false, true]) {
      const columns = names.map((name) => decide(name, keepsIdentifiers));
      if (columns.some(({ type }) => type !== "ignore"))
        return new TableEncoding(columns, words, tableWarnings(columns, fills));
    }
    const causes = tableWarnings(
      names.map((name) => decide(name, true)),
      fills,
    );
    throw new SvmError(
      "INVALID_DATA",
      `No column is left to learn from. ${causes[0]?.message ?? "Give some beside the target."}`,
    );
  }
}

/** In order of first appearance. Spellings that differ only in case are one column, unless a row has both. */
function columnNames(rows: readonly TableRow[]): string[] {
  const seen = new Set<string>();
  const firstSpellings = new Map<string, string>();
  const names: string[] = [];
  for (const row of rows) {
    for (const name of Object.keys(row)) {
      if (seen.has(name)) continue;
      seen.add(name);
      const first = firstSpellings.get(folded(name));
      if (first === undefined) firstSpellings.set(folded(name), name);
      if (first === undefined || Object.hasOwn(row, first)) names.push(name);
    }
  }
  return names;
}

function findColumn(names: readonly string[], wanted: string): string {
  const found = names.includes(wanted) ? wanted : names.find((name) => folded(name) === folded(wanted));
  if (found !== undefined) return found;
  const known = names.slice(0, 30).map(describe).join(", ") + (names.length > 30 ? ", …" : "");
  throw new SvmError("INVALID_OPTION", `There is no column ${describe(wanted)}. The columns are ${known}.`);
}

function isCopyOf(y: ArrayLike<unknown>, cells: readonly unknown[], weights: Float64Array): boolean {
  const agrees = (cell: unknown, label: unknown): boolean =>
    textOf(cell) === textOf(label) || (typeof label === "number" && Number(textOf(cell) || NaN) === label);
  return cells.every((cell, row) => weights[row] === 0 || agrees(cell, y[row]));
}

function lessonOf(
  name: string,
  all: readonly unknown[],
  weights: Float64Array,
  words: Words,
): Omit<Lesson, "fill"> & { readonly missing: number } {
  const lesson = { name, weights, cells: [] as unknown[], rows: [] as number[], missing: 0, missingWeight: 0 };
  for (let row = 0; row < all.length; row++) {
    if (weights[row] === 0) continue;
    if (isMissing(all[row], words)) {
      lesson.missing++;
      lesson.missingWeight += weights[row];
    } else {
      lesson.cells.push(all[row]);
      lesson.rows.push(row);
    }
  }
  return lesson;
}
