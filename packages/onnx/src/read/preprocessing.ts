// Runs the operators in front of the estimator on terms in place of numbers. However a pipeline nests its imputers,
// scalers and encoders, and however it picks their columns, what comes out is a term for each feature.

import { describe, sum } from "@svm/linalg";
import { cannotRead, damaged } from "../file/errors.js";
import { DATA_TYPE, type ValueInfoProto } from "../file/messages.js";
import type { Node, Wiring } from "./node.js";
import { broadcast, changeOf, forEachColumn, keepsNumbers, SCALERS, scaledInput } from "./scalers.js";
import {
  type Cell,
  combine,
  constant,
  ITSELF,
  imputed,
  knownTo,
  type Lookup,
  scaled,
  type Term,
  toLookup,
  toNumber,
} from "./terms.js";

/** One row of a value of the graph. Its terms lie along the last of `rank` axes. */
interface Row {
  readonly terms: readonly Term[];
  readonly rank: number;
}

/** Of all the graph's values together. A few bytes of a file can ask for any number. */
const MAX_TERMS = 2 ** 22;

const PICKING = new Set(["Gather", "ArrayFeatureExtractor"]);

export function widthOf({ type }: ValueInfoProto): number | undefined {
  const dim = type?.tensorType?.shape?.dim;
  return dim?.length === 1 ? 1 : dim?.[1]?.dimValue || undefined;
}

/** The terms of `value`, of which the estimator takes `columns`. Their columns are counted through all the inputs, which have these widths. */
export function traceTerms(
  wiring: Wiring,
  inputs: readonly ValueInfoProto[],
  widths: readonly number[],
  value: string,
  columns: number,
): readonly Term[] {
  let spent = 0;
  const spend = (count: number): void => {
    spent += count;
    if (count < 0 || spent > MAX_TERMS) throw cannotRead(`steps that handle over ${MAX_TERMS} columns in all`);
  };
  const rows = new Map<string, Row>();
  for (const [k, { name = "", type }] of inputs.entries()) {
    const first = spent;
    spend(widths[k]);
    const terms = Array.from({ length: widths[k] }, (_, at) => inputTerm(first + at, type?.tensorType?.elemType));
    rows.set(name, { terms, rank: type?.tensorType?.shape?.dim?.length ?? 2 });
  }
  const rowAt = (name: string, node?: Node): Row => {
    const cells = wiring.constants.get(name)?.stringData ?? wiring.numbersAt(name);
    const row = cells ? { terms: cells.map(constant), rank: 2 } : rows.get(name);
    if (!row) throw damaged(`a step takes ${describe(name)}, which nothing gives`);
    // Picking a few columns costs little, however many there are to pick from.
    if (cells || !node || !PICKING.has(node.type)) spend(row.terms.length);
    return row;
  };
  // For a step that is fitted on a whole DataFrame, skl2onnx may connect only the first of its columns.
  if (value === inputs[0]?.name && spent === columns) return [...rows.values()].flatMap(({ terms }) => terms);
  const needed = wiring.ancestorsOf(value);
  for (const node of wiring.nodes.filter((each) => needed.has(each))) {
    const results = run(wiring, node, (name) => rowAt(name, node));
    if (!results) throw cannotRead(`${node.title} in front of its estimator`);
    for (const [k, row] of [results].flat().entries()) {
      spend(row.terms.length);
      rows.set(node.outputs[k], row);
    }
  }
  return rowAt(value).terms;
}

function inputTerm(column: number, type: number | undefined): Term {
  if (type === DATA_TYPE.string) return { column, values: new Map(), other: ITSELF };
  if (type !== DATA_TYPE.bool) return { column, centre: 0, spread: 1 };
  return { column, values: new Map([["true", 1]]), other: 0, known: { categories: ["false", "true"], isStrict: true } };
}

/** Nothing, if the operator or this use of it is not understood. */
function run(wiring: Wiring, node: Node, rowAt: (name: string) => Row): Row | Row[] | undefined {
  const input = SCALERS.has(node.type) ? scaledInput(wiring, node) : node.inputs[0];
  const { terms, rank } = rowAt(input);
  const isAlongRows = (): boolean => wiring.isAlongRows(node, rank);
  // CastLike gives joined columns their type again.
  if (keepsNumbers(node) || node.type === "CastLike") return { terms, rank };
  if (SCALERS.has(node.type)) {
    const change = changeOf(wiring, node, input);
    if (change === "unit")
      throw cannotRead("a Normalizer before other steps than scalers", "Put it just before the estimator");
    const { centres, spreads } = forEachColumn(change, terms.length);
    return { terms: terms.map((term, k) => scaled(term, centres[k], spreads[k])), rank };
  }
  switch (node.type) {
    case "Cast":
      return cast(node, terms, rank);
    case "Imputer":
      return { terms: impute(node, terms), rank };
    case "OneHotEncoder":
      return terms.length === 1 ? { terms: oneHot(node, toLookup(terms[0])), rank: rank + 1 } : undefined;
    case "LabelEncoder":
      return { terms: terms.map((term) => recode(node, toLookup(term))), rank };
    case "Concat":
      return isAlongRows() ? { terms: node.inputs.flatMap((name) => rowAt(name).terms), rank } : undefined;
    case "FeatureVectorizer": {
      const parts = node.inputs.map((name) => rowAt(name).terms);
      const sizes = node.attribute("inputdimensions").ints ?? [];
      return parts.every(({ length }, k) => length === sizes[k]) ? { terms: parts.flat(), rank: 2 } : undefined;
    }
    case "Gather":
    case "ArrayFeatureExtractor": {
      const picked = wiring.numbersAt(node.inputs[1])?.map((place) => terms.at(place));
      if (picked?.includes(undefined)) throw damaged(`${node.title} takes a column that is not there`);
      return picked && (node.type !== "Gather" || isAlongRows()) ? { terms: picked as Term[], rank } : undefined;
    }
    case "Reshape": {
      const shape = wiring.numbersAt(node.inputs[1]) ?? [];
      const keepsRows = shape[0] <= 0 && (shape.length === 1 ? 1 : shape.at(-1)) === terms.length;
      return keepsRows && shape.slice(1, -1).every((size) => size === 1) ? { terms, rank: shape.length } : undefined;
    }
    case "Split": {
      const sizes = node.attribute("split").ints ?? wiring.numbersAt(node.inputs[1]);
      if (!sizes || sum(sizes) !== terms.length || !isAlongRows()) return undefined;
      const rest = [...terms];
      return sizes.map((size) => ({ terms: rest.splice(0, size), rank }));
    }
    case "ReduceSum":
      if (!isAlongRows() || node.attribute("keepdims").i === 0 || !terms.every(isLookup)) return undefined;
      return { terms: [combine(terms, (cells) => sum(cells.map(toNumber)))], rank };
    case "Where": {
      const parts = node.inputs.flatMap((name) => rowAt(name).terms);
      if (node.inputs.length !== 3 || parts.length !== 3 || !parts.every(isLookup)) return undefined;
      return { terms: [combine(parts, ([test, yes, no]) => (toNumber(test) ? yes : no))], rank };
    }
    default:
      return undefined;
  }
}

function isLookup(term: Term): term is Lookup {
  return "values" in term;
}

/** A number is cast to a whole one only to be a category, and then a fraction is none of them. */
function cast(node: Node, terms: readonly Term[], rank: number): Row | undefined {
  const { i: to } = node.attribute("to");
  const isExact = (cell: Cell): boolean =>
    to === DATA_TYPE.bool
      ? cell === 0 || cell === 1
      : to === DATA_TYPE.string
        ? typeof cell !== "number"
        : cell === ITSELF || Number.isInteger(cell);
  const lookups = terms.map(toLookup);
  return lookups.every(({ values, other }) => isExact(other) && [...values.values()].every(isExact))
    ? { terms: lookups, rank }
    : undefined;
}

function impute(node: Node, terms: readonly Term[]): Term[] {
  const { ints } = node.attribute("imputed_value_int64s");
  const fills = broadcast(ints ?? node.floats("imputed_value_floats"), terms.length);
  const marker = (ints ? node.attribute("replaced_value_int64").i : node.attribute("replaced_value_float").f) ?? 0;
  // NaN as an int64 is the least one.
  const replaced = ints && !Number.isSafeInteger(marker) ? NaN : Math.fround(marker);
  return terms.map((term, k) => imputed(term, replaced, fills[k]));
}

/** The list in whichever of the attributes prefix_strings, prefix_int64s and prefix_floats the node has. */
function listOf(node: Node, prefix: string): readonly (string | number)[] {
  const { ints } = node.attribute(`${prefix}_int64s`);
  if (ints && !ints.every(Number.isSafeInteger))
    throw cannotRead("a category too large for a JavaScript number", "Make the column one of strings");
  return node.attribute(`${prefix}_strings`).strings ?? ints ?? node.attribute(`${prefix}_floats`).floats ?? [];
}

function oneHot(node: Node, term: Lookup): Lookup[] {
  const categories = listOf(node, "cats").map(String);
  if (categories.length * term.values.size > MAX_TERMS)
    throw cannotRead(`${categories.length} categories that are encoded twice`);
  const known = knownTo(term, categories, node.attribute("zeros").i === 0);
  return categories.map((category) => ({
    ...combine([term], ([cell]) => Number(cell !== ITSELF && String(cell) === category), [category]),
    known,
  }));
}

function recode(node: Node, term: Lookup): Lookup {
  // The file has 0.1 as a float32, and a cell has it as it was written.
  const keys = listOf(node, "keys").map((key) =>
    String(typeof key === "number" && key % 1 ? Number(key.toPrecision(7)) : key),
  );
  const values = listOf(node, "values");
  if (values.length !== keys.length) throw damaged(`${node.title} has ${keys.length} keys and ${values.length} values`);
  const codes = new Map(keys.map((key, k) => [key, values[k]]));
  const fallback =
    node.attribute("default_string").s ?? node.attribute("default_int64").i ?? node.attribute("default_float").f;
  const coded = combine(
    [term],
    ([cell]) => (cell === ITSELF ? undefined : codes.get(String(cell))) ?? fallback ?? 0,
    keys,
  );
  // skl2onnx gives no default where scikit-learn refuses an unseen category.
  return fallback === undefined ? { ...coded, known: knownTo(term, keys, true) } : coded;
}
