// What a graph has made of one cell of its input. Every feature in front of the estimator is one of these.

import { cannotRead } from "../file/errors.js";

/** (x − centre) / spread, where x is the number in the cell. */
export interface Quantity {
  readonly column: number;
  readonly centre: number;
  readonly spread: number;
  /** For an x that is missing, or is the `marker`. */
  readonly fill?: number;
  readonly marker?: number;
}

/** Stands for the cell itself. */
export const ITSELF: unique symbol = Symbol("itself");

export type Cell = number | string | typeof ITSELF;

/** The key of a missing cell. */
export const MISSING = "";

/** A function of the cell as a category: its entry in `values`, or else `other`. A constant has no column. */
export interface Lookup {
  readonly column: number | undefined;
  readonly values: ReadonlyMap<string, Cell>;
  readonly other: Cell;
  /** The categories that training saw, and whether any other is refused. */
  readonly known?: { readonly categories: readonly string[]; readonly isStrict: boolean };
}

export type Term = Quantity | Lookup;

export function constant(value: Cell): Lookup {
  return { column: undefined, values: new Map(), other: value };
}

export function valueAt({ values, other }: Lookup, key: string): Cell {
  return values.get(key) ?? (other === ITSELF ? key : other);
}

/** A number that is used as a category. */
export function toLookup(term: Term): Lookup {
  if ("values" in term) return term;
  const { column, centre, spread, fill, marker } = term;
  if (centre !== 0 || spread !== 1) throw cannotRead("a number that is scaled and then used as a category");
  const values = new Map<string, Cell>();
  if (fill !== undefined) values.set(MISSING, fill).set(String(marker ?? MISSING), fill);
  return { column, values, other: ITSELF };
}

/** Applies a function to lookups of one column. `keys` are the cells that it tells from all others. */
export function combine(
  terms: readonly Lookup[],
  apply: (cells: Cell[]) => Cell,
  keys: readonly string[] = [],
): Lookup {
  const column = terms.find((term) => term.column !== undefined)?.column;
  if (terms.some((term) => (term.column ?? column) !== column)) throw cannotRead("a feature that mixes two columns");
  const listed = [
    ...terms.flatMap(({ values }) => [...values.keys()]),
    ...(terms.some(({ other }) => other === ITSELF) ? keys : []),
  ];
  return {
    column,
    values: new Map([...new Set(listed)].map((key) => [key, apply(terms.map((term) => valueAt(term, key)))])),
    other: apply(terms.map(({ other }) => other)),
    known: terms.find(({ known }) => known)?.known,
  };
}

/** What an encoder with these categories knows of the column: each of them, and each cell that an imputer makes one. */
export function knownTo(term: Lookup, categories: readonly string[], isStrict: boolean): Lookup["known"] {
  if (term.other !== ITSELF) return term.known;
  const listed = new Set(categories);
  const keys = [...new Set([...categories, ...term.values.keys()])];
  return { categories: keys.filter((key) => listed.has(String(valueAt(term, key)))), isStrict };
}

export function toNumber(cell: Cell): number {
  if (typeof cell === "number") return cell;
  throw cannotRead("a column of categories that is used as a number", "Encode it with a OneHotEncoder");
}

export function scaled(term: Term, centre: number, spread: number): Term {
  if ("values" in term) return combine([term], ([cell]) => (toNumber(cell) - centre) / spread);
  return { ...term, centre: term.centre + centre * term.spread, spread: term.spread * spread };
}

/** `marker` is the value that is replaced, which is most often NaN. */
export function imputed(term: Term, marker: number, fill: number): Term {
  const isForNaN = Number.isNaN(marker);
  if ("values" in term)
    return combine([term], ([cell]) =>
      (isForNaN ? Number.isNaN(toNumber(cell)) : toNumber(cell) === marker) ? fill : cell,
    );
  const { centre, spread } = term;
  if (isForNaN) {
    if (term.marker === undefined) return { ...term, fill: term.fill ?? centre + spread * fill };
  } else if (term.fill === undefined && centre === 0 && spread === 1) return { ...term, fill, marker };
  throw cannotRead(
    "an imputer of another value than NaN beside other steps",
    "Make such values NaN before the pipeline",
  );
}
