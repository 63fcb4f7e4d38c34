// A linear decision is Σ wⱼxⱼ + b, so each feature's contribution is its own term of that sum.

import type { Rows } from "@svm/features";
import { FeatureMap, TextEncoding } from "@svm/features";
import { widthOf } from "@svm/features/internal";
import { checkOptions, forEachRow, oneOf, remedy, SvmError } from "@svm/linalg";
import { prepareInput } from "../decisions/decisions.js";
import { weightsOf } from "../decisions/linear.js";
import type { DecisionState } from "../state/state.js";
import { encodedFeature } from "./feature-names.js";
import type { FittedModel } from "./fitted-model.js";

/** For `contributions`. */
export interface ContributionOptions {
  /** "column" (the default) follows the input's columns. "feature" names each category and word that a row has. */
  readonly by?: "column" | "feature";
}

/** For one row: a number for each column of a matrix, or else by name. */
export type Contributions = number[] | Record<string, number>;

/** Arrays with more entries in all would fill the heap. */
const MAX_ENTRIES = 2 ** 26;

/** `chooseMachines` gives each row's machine, where there are several. */
export function contributionsOf(
  { state, runtime }: FittedModel,
  X: Rows,
  options: ContributionOptions,
  chooseMachines?: () => readonly number[],
): Contributions[] {
  const { by } = checkOptions("contributions", options, { by: oneOf("column", "feature") });
  checkIsLinear(state);
  const rows = prepareInput(state, X, runtime);
  const { columns, weights } = weightsOf(state);
  const machines = weights.length > 1 ? chooseMachines?.() : undefined;
  const table = by === "feature" ? undefined : state.steps[0]?.table?.filter((column) => column.type !== "ignore");
  const isNamed = table || by === "feature" || state.steps[0] instanceof TextEncoding;
  if (!isNamed && rows.rows * state.columns > MAX_ENTRIES)
    throw new SvmError(
      "TOO_LARGE",
      `${rows.rows}×${state.columns} contributions are over the limit of ${MAX_ENTRIES}.`,
      [remedy("Give fewer rows"), remedy("List only the features that each row has", "by", "feature")],
    );
  const owners = table?.flatMap((column) => new Array<string>(widthOf(column)).fill(column.name));
  const nameOf = (feature: number): string => owners?.[feature] ?? encodedFeature(state, feature).name;
  const results: Contributions[] = [];
  forEachRow(rows, (row, indices, values) => {
    const w = weights[machines?.[row] ?? 0];
    const terms = values.map((value, k) => value * (w[columns.positionOf(indices[k])] ?? 0) + 0);
    if (isNamed) {
      const totals = new Map(table?.map(({ name }) => [name, 0]));
      for (const [k, term] of terms.entries()) {
        if (term === 0) continue;
        const name = nameOf(indices[k]);
        totals.set(name, (totals.get(name) ?? 0) + term);
      }
      results.push(Object.fromEntries(totals));
    } else {
      const all = new Array<number>(state.columns).fill(0);
      for (const [k, term] of terms.entries()) if (term !== 0) all[indices[k]] = term;
      results.push(all);
    }
  });
  return results;
}

function checkIsLinear(state: DecisionState): void {
  const isMapped = state.steps.some((step) => step instanceof FeatureMap);
  if (isMapped || state.kernel.type !== "linear") {
    const found = isMapped ? "approximates a kernel" : `has the ${state.kernel.type} kernel`;
    throw new SvmError("NOT_AVAILABLE", `Contributions need a linear model, and this one ${found}.`, [
      remedy("Fit a linear one", "kernel", "linear"),
      remedy("Measure the importance of each column", "permutationImportance"),
    ]);
  }
  if (state.machines.length !== 1 && state.form !== "linear")
    throw new SvmError(
      "NOT_AVAILABLE",
      "This model decides by the votes of its pairs of classes, so it has no one decision to explain.",
      [remedy("Fit one class against the rest", "LinearSVC"), remedy("Explain one pair", "machines[k].contributions")],
    );
}
