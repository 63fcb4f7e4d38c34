// What `trainModel` records of how it made a model.

import { isList } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { Settings } from "@svm/model";
import { settingsOf } from "../calibration/settings.js";
import type { Estimator } from "../estimators/estimator.js";
import type { LabelledRows, Table, TrainOptions } from "./options.js";
import type { Problem } from "./plan.js";
import type { Tuned } from "./tune.js";

export function trainedSettings(
  data: Table | LabelledRows,
  options: TrainOptions,
  problem: Problem,
  estimator: Estimator,
  tuned: Tuned | undefined,
  positive: Label | undefined,
): Settings {
  const { orderBy, floor, minRecall, minPrecision, minAccuracy, seed, group, search } = options;
  const relative = Object.entries(problem.relative).filter(([name]) => tuned?.options[name] === undefined);
  return settingsOf(estimator, {
    lists: listsIn(data, options),
    training: {
      target: problem.target,
      group: problem.encoder?.options.group ?? group,
      weight: options.weight,
      orderBy: typeof orderBy === "object" ? undefined : (orderBy ?? problem.timeColumn),
      positive,
      floor,
      minRecall,
      minPrecision,
      minAccuracy,
      balancesThreshold: tuned?.threshold && true,
      inTargetUnits: relative.length > 0 ? Object.fromEntries(relative) : undefined,
      folds: typeof search?.folds === "number" ? search.folds : undefined,
      seed,
    },
  });
}

/** What is given for each row, besides the row and its target. */
export function listsIn(
  data: Table | LabelledRows,
  { group, orderBy, search }: TrainOptions,
): NonNullable<Settings["lists"]> {
  const given = {
    sampleWeight: "X" in data ? data.sampleWeight : data.weights,
    groups: "X" in data && group !== false ? data.groups : undefined,
    orderBy,
    folds: search?.folds,
  };
  return (Object.keys(given) as (keyof typeof given)[]).filter((name) => isList(given[name]));
}
