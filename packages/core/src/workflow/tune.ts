// `trainModel`'s search: on which rows, by which score, and what follows from it.

import type { Rows, Transformer } from "@svm/features";
import { toTrainingMatrix } from "@svm/features/internal";
import { describe, remedy, SvmError, storedValues, sum } from "@svm/linalg";
import type { ChosenThreshold, Label } from "@svm/metrics";
import type { ModelKind } from "@svm/model/internal";
import type { Estimator } from "../estimators/estimator.js";
import { fitSteps } from "../estimators/stages.js";
import { testRowsOf } from "../folds/listed.js";
import type { Splitting } from "../folds/splitter.js";
import { DEFAULT_FOLDS } from "../folds/splitter.js";
import { isForecast } from "../learned-kernel/folds.js";
import { fitRuntime } from "../runtime/runtime.js";
import { runFolds } from "../selection/cross-validate.js";
import type { GridPoint } from "../selection/grid.js";
import type { ScoredPoint } from "../selection/grid-search.js";
import type { Plan, SearchOptions } from "../selection/plan.js";
import { planSearch } from "../selection/plan.js";
import type { Metric } from "../selection/scoring.js";
import { classesOf } from "../selection/task.js";
import type { Budget } from "./budget.js";
import { completeGrid } from "./default-grid.js";
import type { Found } from "./found.js";
import type { Note } from "./notes.js";
import { NOTES } from "./notes.js";
import type { TrainOptions, Tuning } from "./options.js";
import { mixtureScore, withMixtures } from "./outliers.js";
import type { Learned, Problem } from "./plan.js";
import { split } from "./splits.js";
import type { Subset } from "./subset.js";
import { splittingOf, withLocation } from "./subset.js";
import { balancedThreshold, scoredRows, wantsThreshold } from "./threshold.js";
import { searchWidening } from "./tune-grid.js";
import { searchKernel } from "./tune-kernel.js";

export interface Tuned {
  readonly search: Tuning;
  /** For the fits that follow: the best point, and what the search fixed. */
  readonly options: GridPoint;
  readonly learned?: Learned;
  /** After a search by a ranking score, unless a decision of 0 does as well. */
  readonly threshold?: ChosenThreshold;
  readonly notes: readonly Note[];
}

/** The rarer of two classes is weighted up if it has less than this share. Unweighted, its SVM is often all but constant. */
const RARE_SHARE = 0.2;

const FEW_OF_CLASS = 1000;
const GRID_ROWS = 5000;
const LEARNING_ROWS = 10_000;
/** From this many rows on, 3 folds choose a kernel as well as 5 do, in under half the time. */
const MANY_ROWS = 600;

export async function tune(
  problem: Problem,
  training: Subset,
  options: TrainOptions,
  budget: Budget | undefined,
): Promise<Tuned> {
  const { seed, gpu, signal, positive, onProgress } = options;
  const { grid: given = {}, metric, executor } = options.search ?? {};
  const { kind, options: own } = problem.estimator();
  const fixed = options.options ?? {};
  const count = training.y.length;
  const isRare = kind === "classifier" && positive !== undefined && rarerCount(training.y) < RARE_SHARE * count;
  const wanted = options.search?.maxRows ?? (problem.learnsKernel ? LEARNING_ROWS : GRID_ROWS);
  const maxRows = Math.min(wanted, budget?.rowsToSearch(columnCount(problem)) ?? Infinity);
  const timeIsUp = budget?.startSearch();
  let isCut = false;
  const isOver =
    timeIsUp &&
    ((): boolean => {
      isCut ||= timeIsUp();
      return isCut;
    });
  const cutNotes = (): Note[] => (isCut ? [NOTES.searchCut()] : []);
  const rows =
    count > maxRows ? split(problem, training, maxRows / count, { groups: training.groups, seed })[1] : training;
  const needsFewer = problem.learnsKernel && rows.y.length >= MANY_ROWS && !isForecast(kind, rows.times);
  const folds = options.search?.folds ?? (needsFewer ? 3 : undefined);
  const splitting = splittingOf(rows, problem.all, folds, seed);
  if (kind === "classifier" && positive !== undefined && !Array.isArray(folds)) checkRarerClass(rows);
  const sample = { rows: rows.y.length, isSample: rows !== training };
  const where: SearchOptions = {
    gpu,
    signal,
    executor,
    onProgress: onProgress && ((progress) => onProgress({ ...progress, stage: "search" })),
  };
  return withLocation(rows, async () => {
    if (kind === "one-class" && positive === undefined) {
      const { nu } = own as { nu: number };
      if (metric !== undefined || given.nu) throw needsLabels();
      const plan = planWithoutLabels(problem.estimator(), rows, splitting, { ...where, metric: mixtureScore(nu) });
      const found = await searchWidening(plan, completeGrid(problem, { ...fixed, nu }, given, rows), given, isOver);
      return {
        search: { ...found, ...sample, metric: "mixturesFlagged" },
        options: found.best.options,
        notes: cutNotes(),
      };
    }
    const y = kind === "one-class" ? rows.y.map((label) => (label === positive ? -1 : 1)) : rows.y;
    const isBalanced = isRare && metric === undefined && (fixed.classWeight ?? given.classWeight) === undefined;
    const planFor = (estimator: Estimator, X: Rows, place: SearchOptions = where): Plan => {
      const planBy = (chosen: Metric | undefined): Plan =>
        planSearch("gridSearch", estimator, X, y, {
          ...place,
          seed,
          positive: kind === "one-class" ? -1 : positive,
          metric: chosen,
          folds: splitting.folds,
          groups: splitting.groups,
          orderBy: splitting.times ?? false,
          sampleWeight: rows.weights,
        });
      return metric === undefined ? planByDefault(kind, positive, planBy) : planBy(metric);
    };
    const searchGrid = async (): Promise<Found> => {
      const weighted = isBalanced ? { classWeight: "balanced" } : {};
      const plan = planFor(problem.estimator(weighted), rows.X);
      const found = await searchWidening(plan, completeGrid(problem, fixed, given, rows), given, isOver);
      const best = ranksClasses(plan) ? smoothestOfBest(found) : found.best;
      const chosen = { ...weighted, ...best.options };
      const outputs = async (): Promise<(Label | null)[]> =>
        (await runFolds(planFor(problem.estimator(chosen), rows.X, { gpu, signal }))).predictions;
      return { plan, search: { ...found, best }, options: chosen, outputs };
    };
    // A score is only as sure as its rarer class is large.
    const keepsFolds =
      (options.search?.folds ?? options.search?.maxRows) !== undefined || (isRare && rarerCount(y) < FEW_OF_CLASS);
    const { plan, search, outputs, ...chosen } = problem.learnsKernel
      ? await searchKernel({ problem, rows, isBalanced, keepsFolds, planFor, isOver }, options)
      : await searchGrid();
    const byMetric =
      metric === undefined && (kind === "classifier" || kind === "one-class")
        ? [NOTES.metric(plan.scorer.name, chosen.options.classWeight === "balanced" && !given.classWeight)]
        : [];
    const notes = [...byMetric, ...cutNotes()];
    const tuned = { ...chosen, search: { ...search, ...sample }, notes };
    if (!ranksClasses(plan) || positive === undefined || wantsThreshold(options)) return tuned;
    const decisions = (await outputs()) as (number | null)[];
    const threshold = balancedThreshold(scoredRows(y, decisions, classesOf(plan.data), positive), positive);
    return threshold ? { ...tuned, threshold, notes: [...notes, NOTES.threshold(positive)] } : tuned;
  });
}

/** Of a row's stored values, roughly. */
function columnCount({ schema, all }: Problem): number {
  if (schema) return sum(schema.columns.map(({ type }) => (type === "text" || type === "vector" ? 200 : 1)));
  const X = toTrainingMatrix(all.X);
  return storedValues(X).length / X.rows;
}

function ranksClasses({ kind, scorer }: Plan): boolean {
  return kind === "classifier" && scorer.output === "decisions";
}

/** The fold that holds out a class's only row would have one class to learn from. */
function checkRarerClass({ y, times }: Subset): void {
  if (times || rarerCount(y) !== 1 || y.length <= DEFAULT_FOLDS) return;
  const rarer = y.find((label) => label !== (y[0] === y[1] ? y[0] : y[2]));
  const finding = `The class ${describe(rarer)} has only 1 row to learn from, too few to cross-validate.`;
  throw new SvmError("TOO_FEW_CLASSES", finding, [remedy("Get more rows of it, or train without a search")]);
}

/** Of two classes. */
function rarerCount(y: Subset["y"]): number {
  const count = y.filter((label) => label === y[0]).length;
  return Math.min(count, y.length - count);
}

/** Two classes are searched by how well they are ranked, if every fold has both. Otherwise each class counts the same. */
function planByDefault(
  kind: ModelKind,
  positive: Label | undefined,
  planBy: (metric: Metric | undefined) => Plan,
): Plan {
  if (kind === "regressor" || kind === "multi-label") return planBy(undefined);
  const plan = planBy("macroF1");
  const { data } = plan;
  const hasBoth = testRowsOf(data).every((test) => new Set(test.map((row) => data.y[row])).size === 2);
  return kind === "classifier" && positive !== undefined && hasBoth ? planBy("rocAuc") : plan;
}

/** Many points rank classes that lie apart perfectly. Of those, the widest kernel with the hardest margin draws the best boundary. */
function smoothestOfBest({ best, results }: Found["search"]): ScoredPoint {
  const tied = results.filter((result): result is ScoredPoint => result.score === best.score);
  const lead = (name: string, a: ScoredPoint, b: ScoredPoint): number =>
    Number(a.options[name]) - Number(b.options[name]) || 0;
  return tied.sort((a, b) => lead("gamma", a, b) || lead("C", b, a))[0];
}

function planWithoutLabels(pipeline: Estimator, rows: Subset, splitting: Splitting, options: SearchOptions): Plan {
  const steps = pipeline.steps as readonly [...Transformer[], Estimator];
  const estimator = steps.at(-1) as Estimator;
  const given = { rows: rows.X, y: rows.y as Label[], sampleWeight: rows.weights };
  const staged = fitSteps(steps.slice(0, -1) as Transformer[], estimator, given, fitRuntime(estimator.options));
  const { X, y, folds } = withMixtures(toTrainingMatrix(staged.rows), splitting);
  return planSearch("gridSearch", estimator, X, y, { ...options, folds });
}

function needsLabels(): SvmError {
  return new SvmError("INVALID_OPTION", "Without labels, a search for outliers can choose neither nu nor its metric.", [
    remedy("Name the column of labels", "target"),
    remedy("Name the outliers' label", "positive"),
  ]);
}
