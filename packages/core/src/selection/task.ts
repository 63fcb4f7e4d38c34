// The unit of a search: one fold, and a path of C with every other option fixed. It is plain data, and its result is the
// same on any thread or machine.

import { range, toMatrix } from "@svm/linalg";
import { buildParts } from "../estimators/build.js";
import { type Recipe, withOptions } from "../estimators/recipe.js";
import { fitSteps, joinSteps, type Staged } from "../estimators/stages.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Warning } from "../models/report.js";
import type { Label } from "../multiclass/labels.js";
import { type PackedError, packError } from "../parallel/packing.js";
import { KernelShelf, SHELF } from "../training/shelf.js";
import { selectRows } from "./split.js";

/** What all the tasks of a search share. */
export interface SearchData {
  readonly rows: Rows;
  readonly y: readonly Label[];
  readonly weights: Float64Array;
  /** The fold that holds each row out, or −1 for a row that takes no part. */
  readonly foldOf: Int32Array;
}

export interface SearchTask {
  readonly recipe: Recipe;
  readonly fold: number;
  /** Rising, so that each fit starts from the last. `null` is one fit with the recipe as it is. */
  readonly path: readonly number[] | null;
  readonly output: "predictions" | "decisions";
}

/** One fit of a task: its output for the held-out rows, or why there is none. */
export type FitOutcome =
  | { readonly values: readonly Label[]; readonly converged: boolean; readonly warnings: readonly Warning[] }
  | { readonly error: PackedError };

export function runTask(data: SearchData, task: SearchTask, threads: number, onFit: () => void): FitOutcome[] {
  const shelf = new KernelShelf();
  let fold: { staged: Staged; heldOut: Rows } | undefined;
  let warmStart: Model | undefined;
  const fit = (C: number | undefined): FitOutcome => {
    const { transformers, estimator } = buildParts(
      withOptions(task.recipe, { threads, ...(C !== undefined && { C }) }),
    );
    if (!fold) {
      const { training, heldOut } = splitFold(data, task);
      fold = { staged: fitSteps(transformers, estimator, training), heldOut };
    }
    const { rows, y, sampleWeight } = fold.staged;
    // An open matrix would hold on to the workers that share its rows.
    const options = { sampleWeight, warmStart, [SHELF]: task.path && threads === 1 ? shelf : undefined };
    const fitted = estimator.fit(rows, y, options);
    if (estimator.name !== "SGDClassifier") warmStart = fitted;
    const model = joinSteps(fold.staged, fitted);
    const values =
      task.output === "decisions" && model.kind !== "regressor"
        ? Array.from(model.decisionFunction(fold.heldOut))
        : model.predict(fold.heldOut);
    return { values, converged: model.report.converged, warnings: fitted.report.warnings.filter(isAboutTheFit) };
  };
  try {
    return (task.path ?? [undefined]).map((C) => {
      try {
        return fit(C);
      } catch (error) {
        return { error: packError(error) };
      } finally {
        onFit();
      }
    });
  } finally {
    shelf.release();
  }
}

/** Only the final model warns about unscaled data, so that the warning comes once. */
function isAboutTheFit({ code }: Warning): boolean {
  return code !== "UNSCALED_FEATURES";
}

function splitFold(
  { rows: sent, y, weights, foldOf }: SearchData,
  { recipe, fold }: SearchTask,
): { training: Pick<Staged, "rows" | "y" | "sampleWeight">; heldOut: Rows } {
  const rows = Array.isArray(sent) ? sent : toMatrix(sent as Exclude<Rows, readonly object[]>);
  const all = range(y.length);
  const heldOut = selectRows(
    rows,
    all.filter((row) => foldOf[row] === fold),
  );
  // The columns of a kernel table are the training rows too, so the held-out ones stay in place with weight 0.
  if (recipe.at(-1)?.options.kernel === "precomputed")
    return {
      training: { rows, y, sampleWeight: weights.map((weight, row) => (foldOf[row] === fold ? 0 : weight)) },
      heldOut,
    };
  const isTraining = (row: number): boolean => foldOf[row] !== fold && foldOf[row] >= 0;
  // classWeight may name a class that these rows lack, so such a class's rows stay, with weight 0.
  const present = recipe.at(-1)?.options.classWeight ? new Set(y.filter((_, row) => isTraining(row))) : undefined;
  const kept = all.filter((row) => isTraining(row) || present?.has(y[row]) === false);
  const training = {
    rows: selectRows(rows, kept),
    y: Array.from(kept, (row) => y[row]),
    sampleWeight: Array.from(kept, (row) => (isTraining(row) ? weights[row] : 0)),
  };
  return { training, heldOut };
}
