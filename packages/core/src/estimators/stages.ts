// A pipeline's fit in its three stages: fit the steps, fit the estimator on their output, and join the two. A search
// runs the first stage once for a whole path of C.

import type { Rows } from "@svm/features";
import { FeatureMap, type Step, TableEncoder, type Transformer } from "@svm/features";
import { type Units, unitsOf, withoutMissingTargets } from "@svm/features/internal";
import type { Warning } from "@svm/linalg";
import { type Matrix, remedy, toSampleWeights } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { toTargets } from "@svm/metrics/internal";
import type { AnyModel } from "@svm/model";
import { checkModel, createModel } from "@svm/model/internal";
import { toTableRows } from "@svm/table/internal";
import { rowCount } from "../folds/rows.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { checkMemory } from "../training/memory.js";
import type { Estimator } from "./estimator.js";
import { inUnits } from "./target-units.js";

/** What the estimator is to be fitted on, and how it came from the user's input. */
export interface Staged {
  readonly rows: Matrix | Rows;
  readonly y: ArrayLike<Label>;
  readonly sampleWeight: ArrayLike<number> | undefined;
  readonly steps: readonly Step[];
  readonly units?: Units;
  readonly warnings: readonly Warning[];
}

export function fitSteps(
  transformers: readonly Transformer[],
  estimator: Estimator,
  given: Pick<Staged, "rows" | "y" | "sampleWeight">,
  runtime: FitRuntime,
): Staged {
  const [first] = transformers;
  const staged = first instanceof TableEncoder ? stageTargets(first, estimator, given) : { ...given, warnings: [] };
  const { sampleWeight } = staged;
  const steps: Step[] = [];
  let { rows } = given;
  for (const transformer of transformers) {
    const together = transformer.fitTransform?.(rows, { sampleWeight });
    if (together) {
      steps.push(together.step);
      rows = together.rows;
      continue;
    }
    const forTable = estimator.kind === "one-class" ? { keepConstant: true } : { y: given.y };
    const step = transformer.fit(rows, { sampleWeight, ...(transformer instanceof TableEncoder && forTable) });
    steps.push(step);
    if (step instanceof FeatureMap) {
      const count = rowCount(rows);
      checkMemory(8 * count * step.outputWidth, `A table of ${count}×${step.outputWidth} features`, [
        remedy("Use fewer rows, or fewer features", "components"),
      ]);
    }
    rows = step.transform(rows, runtime.cpu);
  }
  return { ...staged, rows, steps };
}

function stageTargets(
  { options }: TableEncoder,
  estimator: Estimator,
  given: Pick<Staged, "rows" | "y" | "sampleWeight">,
): Omit<Staged, "rows" | "steps"> {
  const count = toTableRows(given.rows).length;
  if (estimator.kind === "one-class" || count === 0) return { ...given, warnings: [] };
  const { y, weights, warnings } = withoutMissingTargets(given.y, toSampleWeights(given.sampleWeight, count), options);
  if (estimator.kind !== "regressor" || !options.scaleTarget) return { y, sampleWeight: weights, warnings };
  const targets = toTargets(y, count);
  const { fitIntercept = true, penalizeIntercept = false } = { ...estimator.options } as Record<string, unknown>;
  const units = unitsOf(targets, weights, Boolean(fitIntercept && !penalizeIntercept));
  return { y: targets.map((target) => (target - units.centre) / units.spread), sampleWeight: weights, units, warnings };
}

/** A whole pipeline's model as a warm start for its estimator. */
export function stagedWarmStart({ units }: Staged, model: AnyModel | undefined): AnyModel | undefined {
  if (!units || model?.kind !== "regressor") return model;
  const { state, runtime } = checkModel(model, "warmStart");
  return createModel(inUnits(state, { centre: -units.centre / units.spread, spread: 1 / units.spread }), runtime);
}

/** The estimator's model with the fitted steps built in. */
export function joinSteps({ steps, units, warnings: own }: Staged, model: AnyModel): AnyModel {
  const { state: fitted, runtime } = model;
  const state = units ? inUnits(fitted, units) : fitted;
  // Only the first step sees the user's columns, so only it can tell whether they need scaling.
  const seesColumns = (place: number): boolean => place === 0 || (place === 1 && isUnscaledTable(steps[0]));
  const warnings = [...steps, state.report].flatMap((stage, place) =>
    stage.warnings.filter(({ code }) => code !== "UNSCALED_FEATURES" || seesColumns(place)),
  );
  return createModel({ ...state, steps, report: { ...state.report, warnings: [...own, ...warnings] } }, runtime);
}

function isUnscaledTable({ table }: Step): boolean {
  return table?.every((column) => !("centre" in column) || (column.spread === 1 && column.centre === 0)) ?? false;
}
