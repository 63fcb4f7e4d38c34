// Fits a table's encodings. A search compares several on the same rows, so each statistic is worked out only once.

import { describe, remedy, SvmError, toSampleWeights } from "@svm/linalg";
import type { Schema } from "@svm/table";
import {
  cellsByName,
  columnFinder,
  isQuantity,
  MissingWords,
  memoised,
  readCells,
  toTableRows,
  trainingSchema,
  type UsedColumn,
} from "@svm/table/internal";
import type { Rows } from "../input.js";
import type { Contrast, TableColumn } from "../table-columns.js";
import type { TextEncoding } from "../text/encoding.js";
import { learnText, TextVectorizer } from "../text/vectorizer.js";
import { learnContrast } from "./contrasts.js";
import { TableEncoding } from "./encoding.js";
import type { TableScale } from "./learn.js";
import {
  learnCategories,
  learnQuantity,
  learnRobust,
  learnVector,
  type TrainingColumn,
  vectorSpread,
} from "./learn.js";
import type { EncodingChoices, TableEncoderOptions } from "./options.js";
import { partsOf } from "./quantities.js";
import { findMarker, markerWarnings, tableWarnings } from "./warnings.js";

/** Two categories then lie 1 apart in the Laplacian kernel's distance, about as far as two random numbers do. */
const CATEGORY_SPREAD = 2;

const LIST_MISSING = /* @__PURE__ */ remedy("If it means no value, list it as missing", "missing");

export function vectorizerOf({ text = {}, minCount }: TableEncoderOptions): TextVectorizer {
  // Hashed terms have no names to drop.
  const least = text.minCount ?? (text.hashing ? undefined : minCount);
  return new TextVectorizer({ ...text, fold: text.fold ?? true, minCount: least });
}

interface Training {
  readonly sampleWeight?: ArrayLike<number>;
  readonly y?: ArrayLike<unknown>;
  readonly keepConstant?: boolean;
}

export class TableLearner {
  readonly #options: TableEncoderOptions;
  readonly #weights: Float64Array;
  readonly #schema: Schema;
  readonly #cellsOf: (name: string) => unknown[];
  readonly #find: (name: string) => string;
  readonly #fills: ReadonlyMap<string, unknown>;
  /** By scale, the columns with no weights. */
  readonly #learned = new Map<unknown, readonly TableColumn[]>();
  readonly #markers = new Map<string, number>();
  readonly #texts = new Map<string, TextEncoding>();

  /** The options have been checked. */
  constructor(X: Rows, options: TableEncoderOptions, { sampleWeight, y, keepConstant }: Training = {}) {
    const rows = toTableRows(X);
    if (rows.length === 0) throw new SvmError("INVALID_DATA", "X has no rows, so there is nothing to fit.");
    this.#options = options;
    this.#weights = toSampleWeights(sampleWeight, rows.length);
    this.#schema = trainingSchema(rows, options, { weights: this.#weights, y, keepConstant });
    const names = this.#schema.columns.map(({ name }) => name);
    this.#cellsOf = cellsByName(rows, names);
    this.#find = columnFinder(names);
    this.#fills = new Map(Object.entries(options.fill ?? {}).map(([name, fill]) => [this.#find(name), fill]));
  }

  /** The choices replace those among the options. */
  encoding(choices: EncodingChoices = {}): TableEncoding {
    const { scale = "standard", weights, trend = true, contrasts = [] } = { ...this.#options, ...choices };
    const byName = weights && new Map(Object.entries(weights).map(([name, weight]) => [this.#find(name), weight]));
    const columns = this.#columns(scale).map((column): TableColumn => {
      if (column.type === "ignore") return column;
      const dropsTrend = column.type === "date" && scale === "rank" && !trend;
      return {
        ...column,
        ...(byName && { weight: byName.get(column.name) ?? 1 }),
        ...(dropsTrend && { trend: false }),
      };
    });
    const { spelling, warnings: doubts } = this.#schema;
    const warnings = [...tableWarnings(columns, this.#fills), ...markerWarnings(this.#markers), ...doubts];
    if (columns.some(({ type }) => type !== "ignore"))
      return new TableEncoding(columns, spelling, warnings, this.#texts, this.#contrasts(contrasts, columns));
    const cause = warnings[0]?.finding ?? "Add columns other than the target.";
    throw new SvmError("INVALID_DATA", `No column is left to learn from. ${cause}`, warnings[0]);
  }

  /** Ranks are added to what standardising learns. */
  #columns(scale: TableScale): readonly TableColumn[] {
    const known = this.#learned.get(scale);
    if (known) return known;
    const standard = scale === "rank" ? this.#learned.get("standard") : undefined;
    const pairs = this.#schema.columns.map((column, k): [TableColumn, TableColumn] => {
      if (!column.type) {
        const ignored = { name: column.name, type: "ignore", reason: column.role } as const;
        return [ignored, ignored];
      }
      let training: TrainingColumn<unknown> | undefined;
      const read = (): TrainingColumn<unknown> => {
        training ??= trainingColumn(column, this.#values(column), this.#weights, this.#fills.get(column.name));
        return training;
      };
      const plain = standard?.[k] ?? this.#learn(read(), scale);
      return [plain, scale === "rank" ? robust(plain, read) : plain];
    });
    if (scale === "rank")
      this.#learned.set(
        "standard",
        pairs.map(([plain]) => plain),
      );
    const columns = pairs.map(([, column]) => column);
    this.#learned.set(scale, columns);
    return columns;
  }

  /** By row. A row of weight 0 has none. */
  #values(column: UsedColumn): unknown[] {
    const cells = this.#cellsOf(column.name);
    for (let row = 0; row < cells.length; row++) if (this.#weights[row] === 0) cells[row] = null;
    return readCells(column, cells, new MissingWords(this.#schema.spelling), LIST_MISSING);
  }

  #learn(training: TrainingColumn<unknown>, scale: TableScale): TableColumn {
    const { name, type, optional } = training.column;
    const common = { name, missing: training.missing, optional };
    if (isQuantity(type)) {
      const marker = type === "number" ? findMarker(training.values as number[]) : undefined;
      if (marker !== undefined) this.#markers.set(describe(name), marker);
      return { ...common, type, ...learnQuantity(training as TrainingColumn<number>, scale) };
    }
    if (type === "category")
      return { ...common, type, ...learnCategories(training as TrainingColumn<string>, this.#options.minCount ?? 1) };
    if (this.#fills.has(name))
      throw new SvmError("INVALID_OPTION", `${describe(name)} is a ${type} column, which takes no fill.`);
    if (type === "vector") {
      const vectors = training as TrainingColumn<ArrayLike<number>>;
      return { ...common, type, ...learnVector(vectors), unitLength: scale === "unit" };
    }
    const documents = new Array<string>(this.#weights.length).fill("");
    for (const [k, row] of training.rows.entries()) documents[row] = training.values[k] as string;
    const { options } = vectorizerOf(this.#options);
    const { step } = learnText(documents, this.#weights, options, `The column ${describe(name)}`);
    this.#texts.set(name, step);
    return { ...common, type, features: step.outputWidth };
  }

  #contrasts(wanted: NonNullable<EncodingChoices["contrasts"]>, columns: readonly TableColumn[]): Contrast[] {
    const featuresOf = memoised((name): Float64Array | undefined => {
      const place = columns.findIndex((column) => column.name === name);
      const column = columns[place];
      // A column that is constant in these rows has been left out.
      if (column.type === "ignore") return undefined;
      if (!("centre" in column))
        throw new SvmError("INVALID_OPTION", `${describe(name)} is a ${column.type} column, which takes no contrast.`);
      const values = this.#values(this.#schema.columns[place] as UsedColumn) as (number | null)[];
      return new Float64Array(values.map(partsOf(column)[0].featureOf));
    });
    return wanted.flatMap(({ columns: pair, weight = 1 }) => {
      const both = pair.map(this.#find);
      const [first, second] = both.map(featuresOf);
      return first && second ? [{ columns: both, factors: learnContrast(first, second, this.#weights), weight }] : [];
    });
  }
}

/** A standardised column as `scale: "rank"` has it. */
function robust(column: TableColumn, read: () => TrainingColumn<unknown>): TableColumn {
  if (column.type === "category") return { ...column, spread: CATEGORY_SPREAD };
  if (column.type === "vector")
    return { ...column, spread: vectorSpread(read() as TrainingColumn<ArrayLike<number>>, column.fill) };
  if (!("centre" in column)) return column;
  return { ...column, ...learnRobust(read() as TrainingColumn<number>, column.range ?? []) };
}

function trainingColumn(
  column: UsedColumn,
  all: readonly unknown[],
  weights: Float64Array,
  fill: unknown,
): TrainingColumn<unknown> {
  const values: unknown[] = [];
  const rows: number[] = [];
  let missing = 0;
  let missingWeight = 0;
  for (let row = 0; row < all.length; row++) {
    if (all[row] !== null) {
      values.push(all[row]);
      rows.push(row);
    } else if (weights[row] > 0) {
      missing++;
      missingWeight += weights[row];
    }
  }
  return { column, values, rows, weights, missing, missingWeight, fill };
}
