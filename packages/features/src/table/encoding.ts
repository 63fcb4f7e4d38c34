import { affine, allocate, CsrMatrix, describe, remedy, type SvmError, sum, type Warning } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import type { Spelling } from "@svm/table";
import {
  badCell,
  type ColumnReader,
  categoryFinder,
  schemaOf,
  schemaReader,
  toTableRows,
  type UsedColumn,
} from "@svm/table/internal";
import type { Feature } from "../feature.js";
import type { Rows } from "../input.js";
import { joinColumns } from "../join-columns.js";
import { Step } from "../step.js";
import type { CategoryColumn, Contrast, IgnoredColumn, QuantityColumn, TableColumn } from "../table-columns.js";
import type { TextEncoding } from "../text/encoding.js";
import type { ContrastTerms } from "./contrasts.js";
import { Contrasting } from "./contrasts.js";
import { namedRows } from "./positions.js";
import { partsOf } from "./quantities.js";
import { valueOfRanked } from "./ranks.js";
import { encodeVectors } from "./vectors.js";

type EncodedColumn = Exclude<TableColumn, IgnoredColumn>;

export function widthOf(column: EncodedColumn): number {
  if (column.type === "category")
    return column.codes
      ? column.codes.features.reduce((most, feature) => Math.max(most, feature)) + 1
      : column.categories.length;
  if (column.type === "text") return column.features;
  return column.type === "vector" ? column.fill.length : partsOf(column).length;
}

/** What a column's features are multiplied by last. A quantity's spread is part of its feature. */
function factorOf(column: EncodedColumn): number {
  const spread = column.type === "category" || column.type === "vector" ? column.spread : undefined;
  return (column.weight ?? 1) / (spread ?? 1);
}

function scaled(X: CsrMatrix, factor: number): CsrMatrix {
  return factor === 1 ? X : new CsrMatrix(X.rows, X.cols, X.indptr, X.indices, affine(X.values, factor));
}

/** Whether every cell gives the same few stored values. */
const isScalar = ({ type }: EncodedColumn): boolean => type !== "text" && type !== "vector";

/** A fitted `TableEncoder`. */
export class TableEncoding extends Step {
  override readonly table: readonly TableColumn[];
  readonly contrasts: readonly Contrast[];
  /** Whether the columns have no names of their own, as in some imported models, so that rows may be arrays. */
  readonly byPosition: boolean;
  /** What follows `encodeColumns`, if there are contrasts. */
  readonly contrasting: Contrasting | undefined;
  readonly warnings: readonly Warning[];
  readonly inputWidth = NaN;
  readonly outputWidth: number;
  readonly #used: readonly EncodedColumn[];
  readonly #places: ReadonlyMap<TableColumn, number>;
  /** The same columns in the schema, which reads their cells. */
  readonly #read: readonly UsedColumn[];
  readonly #readerOf: ReturnType<typeof schemaReader>;
  /** The first output column of each column in use, and then the width. */
  readonly #starts: number[] = [0];
  readonly spelling: Spelling;
  readonly #finders: readonly ((text: string) => number | undefined)[];
  /** By text column. */
  readonly texts: ReadonlyMap<string, TextEncoding>;

  /** `texts` has the text columns, in their order. */
  constructor(
    columns: readonly TableColumn[],
    spelling: Spelling,
    warnings: readonly Warning[],
    texts: ReadonlyMap<string, TextEncoding> = new Map(),
    contrasts: readonly Contrast[] = [],
    byPosition: boolean = false,
  ) {
    super();
    for (const column of columns) for (const part of [column, ...Object.values(column)]) Object.freeze(part);
    this.table = Object.freeze(columns);
    this.warnings = Object.freeze(warnings);
    this.#used = columns.filter((column) => column.type !== "ignore");
    this.#places = new Map(this.#used.map((column, k) => [column, k]));
    this.spelling = spelling;
    this.texts = texts;
    this.byPosition = byPosition;
    const schema = schemaOf(columns, spelling);
    this.#readerOf = schemaReader(schema);
    this.#read = schema.columns
      .filter((column) => column.type !== undefined)
      .map((column, k) => ({ ...column, format: { ...column.format, ...lenienceOf(this.#used[k]) } }));
    this.#finders = this.#used.map((column) => categoryFinder(column.type === "category" ? column.categories : []));
    for (const [k, column] of this.#used.entries()) this.#starts.push(this.#starts[k] + widthOf(column));
    const width = this.#starts[this.#used.length];
    this.contrasts = Object.freeze(contrasts);
    const terms = contrasts.map((contrast) => this.#termsOf(contrast));
    this.contrasting = terms.length > 0 ? new Contrasting(width, terms) : undefined;
    this.outputWidth = width + terms.length;
    Object.freeze(this);
  }

  transform(X: Rows): CsrMatrix {
    const features = this.encodeColumns(X);
    return this.contrasting?.transform(features) ?? features;
  }

  /** Each column's own features. A category stores one value, however many it has. */
  encodeColumns(X: Rows): CsrMatrix {
    const rows = this.namedRows(X);
    return this.#encode(rows.length, this.#readerOf(rows));
  }

  /** The same for the typical row: what fills in each missing number, each commonest category, and no text. */
  typicalFeatures(): CsrMatrix {
    const cellOf = (column: EncodedColumn): unknown =>
      "fill" in column ? column.fill : column.type === "category" ? column.categories[0] : null;
    return this.#encode(1, ((column) => [cellOf(this.#used[this.#read.indexOf(column)])]) as ColumnReader);
  }

  /** The checked rows, as objects. */
  namedRows(X: Rows): readonly Readonly<Record<string, unknown>>[] {
    return toTableRows(this.byPosition ? namedRows(X, this.table) : X);
  }

  /** Returns a function that gives the values of a column in use, with `null` for a missing one. */
  readerOf(X: Rows): (column: TableColumn) => readonly unknown[] {
    const read = this.#readerOf(this.namedRows(X));
    return (column) => read(this.#read[this.#places.get(column) as number]);
  }

  /** Returns a function that gives a text's place among a column's categories. */
  finderOf(column: CategoryColumn): (text: string) => number | undefined {
    return this.#finders[this.#places.get(column) as number];
  }

  #encode(rows: number, read: ColumnReader): CsrMatrix {
    const used = this.#used;
    const parts: CsrMatrix[] = [];
    for (let first = 0, end = 1; first < used.length; first = end++) {
      const column = used[first];
      if (column.type === "vector") {
        parts.push(scaled(encodeVectors(read(this.#read[first] as UsedColumn<"vector">), column), factorOf(column)));
      } else if (column.type === "text") {
        const documents = read(this.#read[first] as UsedColumn<"text">).map((text) => text ?? "");
        parts.push(scaled((this.texts.get(column.name) as TextEncoding).transform(documents), factorOf(column)));
      } else {
        while (end < used.length && isScalar(used[end])) end++;
        parts.push(this.#encodeScalars(rows, first, end, read));
      }
    }
    return joinColumns(parts);
  }

  override featureAt(output: number): Feature {
    const contrast = this.contrasts[output - this.#starts[this.#used.length]];
    if (contrast) return { name: contrast.columns.join(" against "), type: "number", centre: 0, spread: 1 };
    let k = 0;
    let after = this.#used.length;
    while (k + 1 < after) {
      const middle = (k + after) >> 1;
      if (this.#starts[middle] <= output) k = middle;
      else after = middle;
    }
    const column = this.#used[k];
    const place = output - this.#starts[k];
    const { name, type } = column;
    const unit = 1 / (factorOf(column) || 1);
    if (type === "text") {
      const term = (this.texts.get(name) as TextEncoding).featureAt(place);
      return { ...term, name: `${name}: ${term.name}` };
    }
    if (type === "vector") return { name: `${name}[${place}]`, type, centre: 0, spread: unit };
    if (type === "category") return { name: categoryFeatureName(column, place), type, centre: 0, spread: unit };
    if (place > 0) return { name: name + partsOf(column)[place].suffix, type: "number", centre: 0, spread: unit };
    const own = { name, type, centre: column.centre, spread: column.spread * unit };
    return column.ranks ? { ...own, valueAt: (feature) => valueOfRanked(feature * unit, column) } : own;
  }

  toJSON(): Record<string, unknown> {
    const texts = [...this.texts.values()].map((text) => text.toJSON());
    const contrasts = this.contrasting && { contrasts: this.contrasts };
    const byPosition = this.byPosition && { byPosition: true };
    const saved = copyData({
      type: "table",
      columns: this.table,
      spelling: this.spelling,
      ...contrasts,
      ...byPosition,
    });
    return texts.length > 0 ? { ...saved, texts } : saved;
  }

  /** The columns' features are already weighted, so their weights are divided out. */
  #termsOf({ columns, factors, weight }: Contrast): ContrastTerms {
    const places = columns.map((name) => this.#used.findIndex((column) => column.name === name));
    return {
      features: places.map((k) => this.#starts[k]),
      factors: places.map((k, side) => (weight * factors[side]) / (factorOf(this.#used[k]) || Infinity)),
    };
  }

  /** The columns in use from `from` up to `to`. */
  #encodeScalars(rows: number, from: number, to: number, read: ColumnReader): CsrMatrix {
    const columns = this.#used.slice(from, to) as (QuantityColumn | CategoryColumn)[];
    const stride = sum(columns.map((column) => (column.type === "category" ? 1 : widthOf(column))));
    const values = allocate(rows * stride, `Encoding ${rows} rows`);
    const indices = new Int32Array(values.length);
    let slot = 0;
    for (const [offset, column] of columns.entries()) {
      const k = from + offset;
      const cells = read(this.#read[k]);
      const first = this.#starts[k] - this.#starts[from];
      const factor = factorOf(column);
      if (column.type === "category") {
        for (let row = 0, at = slot++; row < rows; row++, at += stride) {
          const found = this.#finders[k]((cells[row] ?? "") as string);
          if (column.strict && found === undefined) throw refusedCell(row, column.name, cells[row]);
          const place = found ?? (cells[row] === null ? 0 : -1);
          indices[at] = first + (column.codes?.features[place] ?? Math.max(place, 0));
          values[at] = place < 0 ? 0 : factor * (column.codes?.values[place] ?? 1);
        }
        continue;
      }
      if (column.strict && cells.includes(null)) throw refusedCell(cells.indexOf(null), column.name, null);
      for (const [place, { featureOf }] of partsOf(column).entries()) {
        for (let row = 0, at = slot++; row < rows; row++, at += stride) {
          indices[at] = first + place;
          values[at] = factor * featureOf(cells[row] as number | null);
          if (!Number.isFinite(values[at]))
            throw badCell(row, column.name, `${describe(cells[row])} is too large to be scaled`, remedy("Correct it"));
        }
      }
    }
    const indptr = new Int32Array(rows + 1).map((_, row) => row * stride);
    return new CsrMatrix(rows, this.#starts[to] - this.#starts[from], indptr, indices, values);
  }
}

/** A feature that has other values for other categories is named for the whole column. */
function categoryFeatureName({ name, categories, codes }: CategoryColumn, feature: number): string {
  const places = codes
    ? [...categories.keys()].filter((k) => codes.features[k] === feature && codes.values[k] !== 0)
    : [feature];
  if (places.length === 0 || new Set(places.map((k) => codes?.values[k])).size > 1) return name;
  return `${name} = ${places.map((k) => categories[k] || "(missing)").join(" or ")}`;
}

function refusedCell(row: number, name: string, cell: unknown): SvmError {
  if (cell === null)
    return badCell(row, name, "the value is missing, and the model has no imputer for it", remedy("Fill it in"));
  return badCell(row, name, `the model refuses ${describe(cell)}, which its training never saw`, remedy("Correct it"));
}

/** A column of shares also takes percentages, and one that runs from 0 to 1, or may do, takes `true` and `false`. */
function lenienceOf(column: EncodedColumn): UsedColumn["format"] {
  if (column.type !== "number" || Math.abs(column.fill) > 1) return {};
  return { takesPercent: true, takesBoolean: column.range?.every((end) => end === 0 || end === 1) ?? true };
}
