// What each column or word adds to a decision. A linear decision is Σ wⱼxⱼ + b, so there it is the feature's own term of
// that sum. For any other model it is a Shapley value.

import type { Rows } from "@svm/features";
import { FeatureMap, TableEncoding, TextEncoding } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import { ColumnIndex, checkOptions, forEachRow, type Matrix, oneOf, remedy, SvmError, sum, WHOLE } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { createDecider, prepareInput } from "../decisions/decisions.js";
import { type LinearWeights, weightsOf } from "../decisions/linear.js";
import type { ModelState } from "../state/state.js";
import { type Encoded, encode, gameOf, rowOf } from "./games.js";
import { decisionFor } from "./one-decision.js";
import { type Owners, ownersIn } from "./owners.js";
import { productShapleyValues } from "./product.js";
import { type Decide, shapleyValues, valuesOf } from "./shapley.js";

/** For `contributions`. */
export interface ContributionOptions {
  /**
   * "column" (the default) follows the input's columns, and "word" splits each text into its words. "feature" names each
   * category and term that a linear model has a weight for, and is "word" for any other model.
   */
  readonly by?: "column" | "word" | "feature";
  /** The class or label whose decision is explained. Unless given, `classes[1]` of two classes, or else the row's best. */
  readonly label?: Label;
  /** For the values that are sampled. 0 unless given. */
  readonly seed?: number;
}

/** For one row: a number for each column of a matrix, or else by name. */
export type Contributions = number[] | Record<string, number>;

/** Arrays with more entries in all would fill the heap. */
const MAX_ENTRIES = 2 ** 26;

/** Passes each part of one row's decision to `credit`. */
type Explainer = (row: number, ownersOf: Owners, credit: (owners: ReturnType<Owners>, part: number) => void) => void;

/** `bestOf` gives the place of each row's best class or label. */
export function contributionsOf(
  { state, runtime }: { readonly state: ModelState; readonly runtime: RuntimeSource },
  X: Rows,
  options: ContributionOptions,
  bestOf: () => readonly number[],
): Contributions[] {
  const classes = "classes" in state ? state.classes : [];
  const isClass = (label: unknown): boolean => classes.includes(label as Label);
  const { by, label, seed } = checkOptions("contributions", options, {
    by: oneOf("column", "word", "feature"),
    label: { expected: "one of the model's classes", accepts: isClass },
    seed: WHOLE,
  });
  const [first] = state.steps;
  const isText = first instanceof TextEncoding;
  const isLinear =
    state.form === "precomputed" ||
    (state.kernel.type === "linear" && !state.steps.some((step) => step instanceof FeatureMap));
  const hasTerms = by === "feature" ? isLinear || !(isText || first?.table) : isLinear && isText && by !== "word";
  const grouping = hasTerms ? "feature" : by === "feature" ? "word" : (by ?? "column");
  // A contrast's term belongs to two columns, and a game against a row of zeros divides it between them.
  const isSum = isLinear && (hasTerms || !(first instanceof TableEncoding && first.contrasting));
  const encoded = isSum ? { rows: prepareInput(state, X, runtime), steps: [] } : encode(state, X);
  const { rows } = encoded;
  const typical = "typical" in encoded && !isLinear ? encoded.typical : rowOf(undefined, rows.cols);
  const isNamed = hasTerms || isText || first?.table;
  const width = isLinear ? state.columns : Math.max(rows.cols, typical.cols);
  if (!isNamed && rows.rows * width > MAX_ENTRIES)
    throw new SvmError("TOO_LARGE", `${rows.rows}×${width} contributions are over the limit of ${MAX_ENTRIES}.`, [
      remedy("Give fewer rows"),
      remedy("List only the features that each row has", "by", "feature"),
    ]);

  const { length } = state.machines;
  const given = label === undefined ? undefined : classes.indexOf(label);
  const best = given === undefined && length > 1 ? bestOf() : undefined;
  const sign = state.kind === "classifier" && length === 1 && given === 0 ? -1 : 1;
  const explainers: Explainer[] = [];
  const explainerOf = (code: number): Explainer => {
    explainers[code] ??= isSum
      ? byTerms(decisionFor(state, code), rows)
      : byGames(decisionFor(state, code), runtime, { ...encoded, typical }, seed);
    return explainers[code];
  };
  const ownersAt = ownersIn(state, X, grouping);
  const isListed = ({ type }: { type: string }): boolean =>
    type !== "ignore" && !hasTerms && (type !== "text" || grouping === "column");
  const listed = first?.table?.filter(isListed).map(({ name }) => [name, 0] as const);
  return Array.from({ length: rows.rows }, (_, row): Contributions => {
    const named = new Map<string | number, number>(listed);
    const placed = new Array<number>(isNamed ? 0 : width).fill(0);
    // LIBSVM writes a model even for a single class, which has no decision.
    if (length > 0)
      explainerOf(given ?? best?.[row] ?? 0)(row, ownersAt(row), (owners, whole) => {
        const part = (sign * whole) / owners.length;
        for (const owner of owners)
          if (isNamed) named.set(owner, (named.get(owner) ?? 0) + part);
          else placed[owner as number] += part;
      });
    return isNamed ? Object.fromEntries(named) : placed;
  });
}

function byTerms(state: ModelState, rows: Matrix): Explainer {
  const { columns, weights } = state.form === "precomputed" ? weightsOfKernelValues(state) : weightsOf(state);
  return (row, ownersOf, credit) => {
    const visit = (_row: number, features: Int32Array, values: Float64Array): void => {
      for (let k = 0; k < values.length; k++) {
        const term = values[k] * (weights[0][columns.positionOf(features[k])] ?? 0);
        if (term !== 0) credit(ownersOf(features[k]), term);
      }
    };
    forEachRow(rows, visit, Int32Array.of(row));
  };
}

/** A precomputed kernel's decision is linear in its input, which has a column for each training row. */
function weightsOfKernelValues({ machines, supportIndices }: ModelState): LinearWeights {
  const { support, coef } = machines.at(0);
  return { columns: new ColumnIndex(support.map((k) => supportIndices[k])), weights: [coef] };
}

function byGames(state: ModelState, runtime: RuntimeSource, encoded: Encoded, seed: number | undefined): Explainer {
  const { steps } = encoded;
  const decider = createDecider(state, runtime);
  const decide: Decide = (mixed) => decider(steps.reduce<Matrix>((X, step) => step.transform(X, runtime), mixed));
  return (row, ownersOf, credit) => {
    const [game, owners] = gameOf(encoded, row, ownersOf);
    const [before, after] = valuesOf(game, decide, 2, (coalition) => coalition === 1);
    const { kernel } = state;
    const parts =
      state.form === "kernel" && steps.length === 0 && (kernel.type === "rbf" || kernel.type === "laplacian")
        ? productShapleyValues(game, kernel, state.supportVectors, state.machines.at(0))
        : shapleyValues(game, decide, seed);
    // The model may round its kernel values to float32, and the parts are to add up to its own decision.
    const rounding = (after - before - sum(parts)) / (sum(parts.map(Math.abs)) || Infinity);
    for (const [player, part] of parts.entries()) credit(owners[player], part + rounding * Math.abs(part));
  };
}
