// From the terms that reach the estimator to a table step that computes them.

import type { TableColumn } from "@svm/features";
import { describe } from "@svm/linalg";
import { MissingWords } from "@svm/table/internal";
import { cannotRead } from "../file/errors.js";
import type { TableStep } from "../file/saved.js";
import type { Affine } from "./scalers.js";
import { type Lookup, MISSING, type Quantity, type Term, toNumber } from "./terms.js";

export interface Table {
  readonly step: TableStep;
  /** The step's features come column by column. Its feature k is the graph's feature `order[k]`. */
  readonly order: readonly number[];
  /** What is left to do, in the graph's order. The step gives 0 for an unseen category, and the graph may not. */
  readonly shift?: Affine;
}

/** Some terms of one column of the input, and their places among all the terms. */
interface Group {
  readonly places: number[];
  /** The categories for which one of the terms differs from its `other`. */
  readonly taken: Set<string>;
}

export function tableOf(terms: readonly Term[], names: readonly string[], byPosition: boolean): Table {
  const groups = names.map((): Group[] => []);
  for (const [place, term] of terms.entries()) {
    if (term.column === undefined) throw cannotRead("a feature that is a constant");
    const own = "values" in term ? ownKeys(term) : [];
    // A category sets one feature, so a column that is encoded twice is in the table twice.
    const last = groups[term.column].at(-1);
    const before = last && terms[last.places[0]];
    const joins =
      before &&
      "values" in before &&
      "values" in term &&
      before.known === term.known &&
      !own.some((key) => last.taken.has(key));
    if (joins) {
      last.places.push(place);
      for (const key of own) last.taken.add(key);
    } else groups[term.column].push({ places: [place], taken: new Set(own) });
  }
  const columns = names.flatMap((name, column): TableColumn[] => {
    if (groups[column].length === 0) return [{ name, type: "ignore", reason: "asked" }];
    return groups[column].map(({ places }) => {
      const first = terms[places[0]];
      return "values" in first
        ? categoryColumn(
            name,
            places.map((place) => terms[place] as Lookup),
          )
        : numberColumn(name, first);
    });
  });
  const words = new MissingWords();
  const categories = columns.flatMap((column) => (column.type === "category" ? column.categories : []));
  const notMissing = [...new Set(categories.filter((category) => category !== MISSING && words.has(category)))];
  const spelling = { missing: [], notMissing, decimal: null, dateOrder: null, formats: {} };
  const centres = terms.map((term) => ("values" in term ? 0 - toNumber(term.other) : 0));
  return {
    step: { type: "table", columns, spelling, ...(byPosition && { byPosition }) },
    order: groups.flat().flatMap(({ places }) => places),
    shift: centres.some((centre) => centre !== 0) ? { centres, spreads: [1] } : undefined,
  };
}

function ownKeys({ values, other }: Lookup): string[] {
  return [...values.keys()].filter((key) => values.get(key) !== other);
}

function numberColumn(name: string, { centre, spread, fill, marker }: Quantity): TableColumn {
  const strict = fill === undefined || undefined;
  return { name, type: "number", missing: 0, optional: false, strict, fill: fill ?? centre, centre, spread, marker };
}

function categoryColumn(name: string, terms: readonly Lookup[]): TableColumn {
  const { known } = terms[0];
  const codes = new Map(known?.categories.map((key) => [key, { feature: 0, value: 0 }]));
  for (const [feature, term] of terms.entries()) {
    const other = toNumber(term.other);
    for (const [key, cell] of term.values) {
      const value = toNumber(cell) - other;
      if (!Number.isFinite(value))
        throw cannotRead(
          `NaN as a code in the column ${describe(name)}`,
          "Impute the column, and give unseen categories a number",
        );
      if (value !== 0 || !codes.has(key)) codes.set(key, { feature, value });
    }
  }
  // skl2onnx writes a category of missing values as Python prints it.
  const printed = ["nan", "NaN"].find((key) => codes.has(key) && !codes.has(MISSING));
  const keys = [...codes.keys()];
  const categories = keys.map((key) => (key === printed ? MISSING : key.trim()));
  if (new Set(categories).size < categories.length)
    throw cannotRead(
      `categories of ${describe(name)} that differ only in spaces around them`,
      "Strip those before fitting",
    );
  const entries = [...codes.values()];
  if (!known?.isStrict && !categories.includes(MISSING)) {
    categories.push(MISSING);
    entries.push({ feature: 0, value: 0 });
  }
  // The column is as wide as its last feature says, even if no category sets that.
  const last = terms.length - 1;
  const spare = entries.some(({ feature }) => feature === last) ? undefined : entries.find(({ value }) => value === 0);
  if (spare) spare.feature = last;
  return {
    name,
    type: "category",
    missing: 0,
    optional: false,
    strict: known?.isStrict || undefined,
    categories,
    codes: { features: entries.map(({ feature }) => feature), values: entries.map(({ value }) => value) },
  };
}
