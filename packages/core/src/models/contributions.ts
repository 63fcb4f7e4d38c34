// A linear decision is Σ wⱼxⱼ + b, so each feature's contribution is its own term of that sum.

import { FeatureMap, type TableColumn, TextEncoding } from "@svm/features";
import { widthOf } from "@svm/features/internal";
import { checkOptions, forEachRow, oneOf, remedy, SvmError } from "@svm/linalg";
import { createDecider } from "./decisions.js";
import { encodedFeature } from "./feature-names.js";
import { type FittedModel, internalsOf, prepareInput } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { weightsOf } from "./linear.js";
import { isLinear, type ModelState } from "./state.js";

/** For `contributions`. */
export interface ContributionOptions {
  /** "column" (the default) follows the input's columns. "feature" names each category and word that a row has. */
  readonly by?: "column" | "feature";
}

/** For one row: a number for each column of a matrix, or else by name. */
export type Contributions = number[] | Record<string, number>;

/** Arrays with more entries in all would fill the heap. */
const MAX_ENTRIES = 2 ** 26;

export function contributionsOf(model: FittedModel, X: Rows, options: ContributionOptions): Contributions[] {
  const { state, runtime } = internalsOf(model);
  const { by } = checkOptions("contributions", options, { by: oneOf("column", "feature") });
  checkIsLinear(state);
  const rows = prepareInput(state, X, runtime);
  const { columns, weights } = weightsOf(state);
  const machineOf =
    weights.length === 1 ? (): number => 0 : predictedMachine(state, createDecider(state, runtime)(rows));
  const table = by === "feature" ? undefined : state.steps[0]?.table?.filter((column) => column.type !== "ignore");
  const isNamed = table || by === "feature" || state.steps[0] instanceof TextEncoding;
  if (!isNamed && rows.rows * state.columns > MAX_ENTRIES)
    throw new SvmError(
      "TOO_LARGE",
      `${rows.rows}×${state.columns} contributions are over the limit of ${MAX_ENTRIES}.`,
      [remedy("Give fewer rows"), remedy("List only the features that each row has", "by", "feature")],
    );
  const nameOf = table ? columnNamer(table) : (column: number): string => encodedFeature(state, column).name;
  const results: Contributions[] = [];
  forEachRow(rows, (row, indices, values) => {
    const w = weights[machineOf(row)];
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

function checkIsLinear(state: ModelState): void {
  const isMapped = state.steps.some((step) => step instanceof FeatureMap);
  if (isMapped || state.kernel.type !== "linear") {
    const found = isMapped ? "approximates a kernel" : `has the ${state.kernel.type} kernel`;
    throw new SvmError("NOT_AVAILABLE", `Contributions need a linear model, and this one ${found}.`, [
      remedy("Fit a linear one", "kernel", "linear"),
      remedy("Measure the importance of each column", "permutationImportance"),
    ]);
  }
  if (state.machines.length !== 1 && !isLinear(state))
    throw new SvmError(
      "NOT_AVAILABLE",
      "This model decides by the votes of its pairs of classes, so it has no one decision to explain.",
      [remedy("Fit one class against the rest", "LinearSVC"), remedy("Explain one pair", "machines[k].contributions")],
    );
}

/** One against the rest: the machine of the class that is predicted, which has the highest score. */
function predictedMachine({ machines }: ModelState, decisions: Float64Array): (row: number) => number {
  return (row) => {
    const scores = machines.map(({ sigmoid }, k) => {
      const decision = decisions[row * machines.length + k];
      return sigmoid ? sigmoid.slope * decision + sigmoid.offset : decision;
    });
    return scores.indexOf(Math.max(...scores));
  };
}

/** From a feature to the table's column that it came from. */
function columnNamer(table: readonly Exclude<TableColumn, { type: "ignore" }>[]): (feature: number) => string {
  const names = table.flatMap((column) => new Array<string>(widthOf(column)).fill(column.name));
  return (feature) => names[feature];
}
