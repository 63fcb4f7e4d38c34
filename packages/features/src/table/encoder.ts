import {
  BOOLEAN,
  type CellFormat,
  checkOptions,
  describe,
  LIST,
  nameMatcher,
  SvmError,
  toSampleWeights,
  withDefaults,
} from "@svm/linalg";
import { looseNameKey, MISSING_MARKERS, MissingWords } from "@svm/linalg/internal";
import type { Rows } from "../input.js";
import { Transformer, type TransformerFitOptions } from "../step.js";
import type { TableColumn } from "../table-columns.js";
import type { TextEncoding } from "../text/encoding.js";
import type { TextVectorizerOptions } from "../text/options.js";
import { learnText, TextVectorizer } from "../text/vectorizer.js";
import { cellsByName, documentOf, isMissing, type TableRow, textOf, toTableRows } from "./cells.js";
import { readingOf, TableEncoding } from "./encoding.js";
import { inferType, reasonToIgnore, type ValueType } from "./infer.js";
import { learnCategories, learnMeasure, learnVector, type TableScale, type TrainingColumn } from "./learn.js";
import { inferFormat, isMissingMeasure, measurer, type Reading } from "./measure.js";
import { TABLE_RULES } from "./options.js";
import { inferPairUnit } from "./times.js";
import { findMarker, markerWarnings, tableWarnings, timeWarnings } from "./warnings.js";

/** For `TableEncoder`. Column names are matched without regard to letter case and spacing. */
export interface TableEncoderOptions {
  /** The column that `y` came from, if the rows still hold it. Unless given, it is any column equal to `y`. */
  readonly target?: string;
  /** Columns to leave out. */
  readonly ignore?: readonly string[];
  /** Columns whose key a later row may lack. A column that some training row lacks is always optional. */
  readonly optional?: readonly string[];
  /** Sets a column's type, and keeps the column even if it looks useless. */
  readonly types?: Readonly<Record<string, ValueType>>;
  /** By column, the value that replaces a missing one. Unless given, the median, or a category of its own. */
  readonly fill?: Readonly<Record<string, number | string | boolean>>;
  /** More values that mean missing, such as "unknown" or "-999". */
  readonly missing?: readonly string[];
  /** Words that are values, though they would usually mean missing, as "NA" for Namibia. */
  readonly notMissing?: readonly string[];
  /** The `dialect` that `parseCsv` found. The model keeps it, and reads text as the file's columns were read. */
  readonly dialect?: Omit<CellFormat, "unit"> & { readonly formats?: Readonly<Record<string, CellFormat>> };
  /**
   * Of numbers, dates and times. "standard" unless given; "minmax" maps onto [−1, 1]. "unit" is "standard", and also
   * scales each vector to length 1.
   */
  readonly scale?: TableScale;
  /** For the text columns. */
  readonly text?: TextVectorizerOptions;
  /** Whether a regression sees its target standardised, so that C and epsilon suit any units. True unless given. */
  readonly scaleTarget?: boolean;
}

const DEFAULTS = {
  ignore: [],
  types: {},
  fill: {},
  missing: [],
  notMissing: [],
  scale: "standard",
  scaleTarget: true,
} as const;

/** The first step of a pipeline on plain objects. `model.table` says what it made of each column. */
export class TableEncoder extends Transformer {
  readonly name = "TableEncoder";
  readonly options: TableEncoderOptions &
    Required<Omit<TableEncoderOptions, "target" | "optional" | "dialect" | "text">>;
  readonly #vectorizer: TextVectorizer;

  constructor(options: TableEncoderOptions = {}) {
    super();
    this.options = withDefaults(this.name, options, TABLE_RULES, DEFAULTS);
    this.#vectorizer = new TextVectorizer(this.options.text);
    Object.freeze(this);
  }

  /** `y` serves only to find the target among the columns. To find outliers, a pipeline sets `keepConstant`. */
  fit(
    X: Rows,
    options: TransformerFitOptions & { readonly y?: ArrayLike<unknown>; readonly keepConstant?: boolean } = {},
  ): TableEncoding {
    const rules = { sampleWeight: LIST, y: LIST, keepConstant: BOOLEAN };
    const { sampleWeight, y, keepConstant } = checkOptions("A TableEncoder's fit", options, rules);
    const rows = toTableRows(X);
    if (rows.length === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to fit.");
    const weights = toSampleWeights(sampleWeight, rows.length);
    const names = columnNames(rows);
    const cellsOf = cellsByName(rows, names);
    const named = columnFinder(names);
    const { notMissing, dialect, scale } = this.options;
    const spelling = {
      missing: [...this.options.missing, ...MISSING_MARKERS],
      notMissing,
      decimal: dialect?.decimal ?? null,
      dateOrder: dialect?.dateOrder ?? null,
      formats: dialect?.formats ?? {},
    };
    const words = new MissingWords(spelling.missing, notMissing);
    const formats = new Map(Object.entries(spelling.formats));
    const markers = new Map<string, number>();
    const texts = new Map<string, TextEncoding>();
    const unsureTimes: string[] = [];
    // The CSV reader's name for the index that pandas and R write with no header.
    const unnamed = names.filter((name) => /^column\d+$/i.test(name));
    const index =
      unnamed.length < names.length && !unnamed.some((name) => /n2$/i.test(name))
        ? unnamed.find((name) => /n1$/i.test(name))
        : undefined;
    const optional = new Set(this.options.optional?.map(named));
    const target = this.options.target === undefined ? undefined : named(this.options.target);
    const ignored = new Set(this.options.ignore.map(named));
    const types = new Map(Object.entries(this.options.types).map(([name, type]) => [named(name), type]));
    const fills = new Map(Object.entries(this.options.fill).map(([name, fill]) => [named(name), fill]));

    const decide = (name: string, keepsIdentifiers: boolean): TableColumn => {
      if (name === target || ignored.has(name))
        return { name, type: "ignore", reason: name === target ? "target" : "asked" };
      const cells = cellsOf(name);
      const isTarget = target === undefined && y !== undefined && names.length > 1 && isCopyOf(y, cells, weights);
      if (isTarget && !types.has(name)) return { name, type: "ignore", reason: "target" };
      const known = readingOf(spelling, words, name);
      let format = ["category", "text", "vector"].includes(types.get(name) ?? "") ? {} : inferFormat(cells, known);
      const reading = { ...known, ...format };
      const values = trainingColumnOf(name, cells, weights, reading, isMissingMeasure);
      const type = types.get(name) ?? (values.cells.length > 0 ? inferType(values) : "category");
      const { missing, ...present } =
        type === "category" || type === "text"
          ? trainingColumnOf(name, cells, weights, reading, (cell) => isMissing(cell, words))
          : values;
      if (type === "time") {
        const { pairs, isGuess } = known.pairs
          ? { ...known, isGuess: false }
          : inferPairUnit(present.cells.map(textOf));
        if (isGuess) unsureTimes.push(name);
        format = { pairs };
      }
      const training = { ...present, reading: { ...known, ...format }, fill: fills.get(name) };
      const reason = types.has(name) ? undefined : reasonToIgnore(training, type, missing, name === index);
      const isKept =
        reason === "constant" ? keepConstant : reason === "identifier" && keepsIdentifiers && type === "number";
      if (reason && !isKept) return { name, type: "ignore", reason };
      const common = { name, missing, optional: optional.has(name) || cells.includes(undefined) };
      if (type === "category") return { ...common, type, ...learnCategories(training) };
      if ((type === "text" || type === "vector") && fills.has(name))
        throw new SvmError("INVALID_OPTION", `${describe(name)} is a ${type} column, which takes no fill.`);
      if (type === "vector") return { ...common, type, ...learnVector(training), unitLength: scale === "unit" };
      if (type === "text") {
        const documents = cells.map((cell, row) => (weights[row] > 0 ? documentOf(cell, words, row, name) : ""));
        const { step } = learnText(documents, weights, this.#vectorizer.options, `The column ${describe(name)}`);
        texts.set(name, step);
        return { ...common, type, features: step.outputWidth };
      }
      if (Object.keys(format).length > 0) formats.set(name, { ...formats.get(name), ...format });
      const marker = type === "number" ? findMarker(training.cells.map(measurer(type, reading))) : undefined;
      if (marker !== undefined) markers.set(describe(name), marker);
      return { ...common, type, ...learnMeasure(training, type, scale) };
    };
    // With nothing else to learn from, 1, 2, 3 … is the x of a curve.
    for (const keepsIdentifiers of [false, true]) {
      const columns = names.map((name) => decide(name, keepsIdentifiers));
      if (columns.every(({ type }) => type === "ignore")) continue;
      const warnings = [...tableWarnings(columns, fills), ...markerWarnings(markers), ...timeWarnings(unsureTimes)];
      return new TableEncoding(columns, { ...spelling, formats: Object.fromEntries(formats) }, warnings, texts);
    }
    const causes = tableWarnings(
      names.map((name) => decide(name, true)),
      fills,
    );
    throw new SvmError(
      "INVALID_DATA",
      `No column is left to learn from. ${causes[0]?.finding ?? "Add columns other than the target."}`,
      causes[0],
    );
  }
}

/** In order of first appearance. Spellings of one name are one column, unless a row has both. */
function columnNames(rows: readonly TableRow[]): string[] {
  const firstSpellings = new Map<string, string>();
  const firstOf = new Map<string, string>();
  const names = new Set<string>();
  for (const row of rows) {
    for (const name of Object.keys(row)) {
      if (names.has(name)) continue;
      const first = firstOf.get(name) ?? firstSpellings.get(looseNameKey(name)) ?? name;
      if (first === name) firstSpellings.set(looseNameKey(name), name);
      firstOf.set(name, first);
      if (Object.hasOwn(row, first)) names.add(name);
    }
  }
  return [...names];
}

function columnFinder(names: readonly string[]): (wanted: string) => string {
  const match = nameMatcher(names);
  return (wanted) => {
    const [found] = match([wanted]).keys();
    if (found !== undefined) return found;
    const known = names.slice(0, 30).map(describe).join(", ") + (names.length > 30 ? ", …" : "");
    throw new SvmError("INVALID_OPTION", `There is no column ${describe(wanted)}. The columns are ${known}.`);
  };
}

function isCopyOf(y: ArrayLike<unknown>, cells: readonly unknown[], weights: Float64Array): boolean {
  const agrees = (cell: unknown, label: unknown): boolean =>
    textOf(cell) === textOf(label) || (typeof label === "number" && Number(textOf(cell) || NaN) === label);
  return cells.every((cell, row) => weights[row] === 0 || agrees(cell, y[row]));
}

function trainingColumnOf(
  name: string,
  all: readonly unknown[],
  weights: Float64Array,
  reading: Reading,
  isEmpty: (cell: unknown, reading: Reading) => boolean,
): Omit<TrainingColumn, "fill"> & { readonly missing: number } {
  const training = {
    name,
    weights,
    reading,
    cells: [] as unknown[],
    rows: [] as number[],
    missing: 0,
    missingWeight: 0,
  };
  for (let row = 0; row < all.length; row++) {
    if (weights[row] === 0) continue;
    if (isEmpty(all[row], reading)) {
      training.missing++;
      training.missingWeight += weights[row];
    } else {
      training.cells.push(all[row]);
      training.rows.push(row);
    }
  }
  return training;
}
