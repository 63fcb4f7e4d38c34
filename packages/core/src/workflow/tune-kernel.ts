// `trainModel`'s search where the kernel is open: from a table's rows to the learning, and from its trials to a result.

import type { Rows, TableEncoder } from "@svm/features";
import type { EncodingChoices } from "@svm/features/internal";
import { TableLearner, unitsOf } from "@svm/features/internal";
import type { Label } from "@svm/metrics";
import type { EstimatorName } from "../estimators/build.js";
import { ESTIMATORS } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { withFewerFolds } from "../learned-kernel/folds.js";
import type { Learning } from "../learned-kernel/learn.js";
import { learnKernel } from "../learned-kernel/learn.js";
import type { Trial } from "../learned-kernel/trials.js";
import { bestOf, meanWeights, Trials } from "../learned-kernel/trials.js";
import { View } from "../learned-kernel/view.js";
import type { Grid, GridPoint } from "../selection/grid.js";
import { summarise } from "../selection/grid-search.js";
import type { Plan } from "../selection/plan.js";
import type { Scorer } from "../selection/scoring.js";
import type { Found } from "./found.js";
import type { TrainOptions } from "./options.js";
import type { Problem } from "./plan.js";
import type { Subset } from "./subset.js";

/** The rarer of two classes is weighted up to start with if it has less than this share. */
const UNEVEN_SHARE = 0.4;
/** Of more classes, one is rare if another is this many times as large. */
const RARE_RATIO = 5;
/** A sum of kernels takes about a minute for this many. */
const MOST_ROWS_FOR_SUM = 20_000;

export interface KernelSearch {
  readonly problem: Problem;
  readonly rows: Subset;
  /** Whether the classes must be weighted equally. */
  readonly isBalanced: boolean;
  /** Whether every fold is needed, with all its rows. */
  readonly keepsFolds: boolean;
  planFor(estimator: Estimator, X: Rows): Plan;
  readonly isOver: (() => boolean) | undefined;
}

export async function searchKernel(search: KernelSearch, { options: fixed = {}, scale }: TrainOptions): Promise<Found> {
  const { problem, rows, planFor, isOver } = search;
  const { encoder, learnerOf } = problem as Required<Problem> & { encoder: TableEncoder };
  const learner = rows.weights
    ? new TableLearner(rows.X, encoder.options, { sampleWeight: rows.weights })
    : learnerOf(rows.X);
  const views = new Map<string, View>();
  const viewOf = (encoding: EncodingChoices): View => {
    const key = JSON.stringify([encoding.scale, encoding.trend, encoding.contrasts ?? []]);
    if (!views.has(key)) views.set(key, new View(learner, encoding, rows.X));
    return views.get(key) as View;
  };
  const ranks = viewOf({ scale: "rank" });
  const { name, kind, options } = problem.estimator();
  const kernelName = kind === "regressor" ? "SVR" : "SVC";
  const planOf = (estimator: EstimatorName, given: object): Plan => planFor(new ESTIMATORS[estimator](given), ranks.X);
  const whole = planOf(kernelName, fixed);
  const plan = withStandardTarget(search.keepsFolds ? whole : withFewerFolds(whole));
  const isText = name !== kernelName;
  const trials = new Trials({
    plan,
    linear: isText ? planOf(name as EstimatorName, options).recipe : undefined,
    fixed,
    isOver,
  });
  const linear = await learnKernel({
    trials,
    viewOf,
    ...(kind === "regressor"
      ? { start: { epsilon: 0.1 }, weighsClasses: false }
      : classWeights(plan, search.isBalanced)),
    hasRareClass: search.isBalanced,
    mayCarryTrend: rows.times !== undefined && problem.all.y.length <= MOST_ROWS_FOR_SUM,
    linearScale: isText ? (scale === "rank" ? scale : "standard") : "rank",
    mayStandardise: scale === undefined,
  }).finally(() => plan.session?.release());
  trials.finish();

  // A linear model of text is small and can be read, so it wins a tie.
  const best = isText ? bestOf([linear, trials.best]) : hardestOf(trials);
  const results = trials.all.flatMap(({ result, isDropped }) => (isDropped ? [] : [result]));
  const encoding = best.view.encodingWith(meanWeights(best));
  const isLinear = (trial: Trial): boolean => trial.point.kernel === "linear";
  return {
    plan,
    options: best.result.options,
    learned: { estimator: isText && isLinear(best) ? (name as EstimatorName) : kernelName, encoding },
    outputs: async () => best.outputs,
    search: {
      ...summarise(plan, results, best.result),
      grid: valuesTried(trials.all.map(({ result }) => result.options)),
      dropped: trials.all.flatMap(({ result, isDropped }) => (isDropped ? [result.options] : [])),
      encoding,
      linear: isLinear(linear) && linear.result.score !== null ? linear.result : undefined,
    },
  };
}

/** Of the best trial and its equals that differ only in C, the one with the hardest margin. */
function hardestOf({ best, all }: Trials): Trial {
  const equals = all.filter(
    ({ loss, weights, point, isDropped }) =>
      !isDropped && loss === best.loss && weights === best.weights && point.gamma === best.point.gamma,
  );
  return equals.reduce((leader, trial) => (trial.point.C > leader.point.C ? trial : leader));
}

function classWeights({ data, scorer }: Plan, isBalanced: boolean): Pick<Learning, "start" | "weighsClasses"> {
  if (isBalanced) return { start: { classWeight: "balanced" }, weighsClasses: false };
  const counts = new Map<Label, number>();
  for (const label of data.y) counts.set(label, (counts.get(label) ?? 0) + 1);
  const fewest = Math.min(...counts.values());
  const isUneven =
    counts.size === 2 ? fewest < UNEVEN_SHARE * data.y.length : RARE_RATIO * fewest < Math.max(...counts.values());
  const startsBalanced = isUneven && scorer.output === "decisions";
  return { start: startsBalanced ? { classWeight: "balanced" } : {}, weighsClasses: isUneven };
}

/** As in a pipeline, a regression is fitted on the standardised target, and scored in the target's own units. */
function withStandardTarget(plan: Plan): Plan {
  if (plan.kind !== "regressor") return plan;
  const { data, scorer } = plan;
  const targets = Float64Array.from(data.y as number[]);
  const { centre, spread } = unitsOf(targets, data.weights, true);
  const y = Array.from(targets, (target) => (target - centre) / spread);
  const own = new Map(y.map((standard, row) => [standard, targets[row]]));
  const score: Scorer["score"] = (actual, values) =>
    scorer.score(
      actual.map((standard) => own.get(standard as number) as number),
      values.map((value) => centre + spread * (value as number)),
    );
  return { ...plan, data: { ...data, y }, scorer: { ...scorer, score } };
}

function valuesTried(points: readonly GridPoint[]): Grid {
  const names = new Set(points.flatMap(Object.keys));
  const valuesOf = (name: string): unknown[] =>
    [...new Set(points.flatMap((point) => (name in point ? [point[name]] : [])))].sort(
      (a, b) => Number(a) - Number(b) || 0,
    );
  return Object.fromEntries([...names].map((name) => [name, valuesOf(name)]));
}
