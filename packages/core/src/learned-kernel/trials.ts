// Cross-validates candidates, all on the same folds, and keeps the record of them.

import { sum } from "@svm/linalg";
import type { Recipe } from "../estimators/recipe.js";
import { withOptions } from "../estimators/recipe.js";
import { testRowsOf } from "../folds/listed.js";
import type { GridPoint } from "../selection/grid.js";
import type { FailedPoint, ScoredPoint } from "../selection/grid-search.js";
import { resultAt } from "../selection/grid-search.js";
import type { OutputValue } from "../selection/outputs.js";
import type { Plan, SearchProgress } from "../selection/plan.js";
import { onePoint, runPaths } from "../selection/run.js";
import type { View } from "./view.js";

/** The estimator's options that the search chooses. */
export interface Point {
  readonly kernel: unknown;
  readonly C: number;
  readonly gamma?: number;
  readonly epsilon?: number;
  readonly classWeight?: "balanced";
}

export interface Candidate {
  readonly view: View;
  readonly point: Point;
  /** By fold, then by column. A fold's weights come from its own fits, so that its held-out rows have no part in them. */
  readonly weights: readonly (readonly number[])[];
}

export interface Trial extends Candidate {
  readonly result: ScoredPoint | FailedPoint;
  /** How far the score is from a perfect one. Infinite if a fit failed, and an estimate if the trial was dropped. */
  readonly loss: number;
  /** Whether it lost its race, and so has the last fold's score alone. */
  readonly isDropped: boolean;
  /** By row, the output of the fit that held it out. */
  readonly outputs: readonly (OutputValue | null)[];
  /** By fold, then by column, if it was measured. */
  readonly influence: readonly (readonly number[])[];
}

interface TrialOptions {
  /** Whether the columns' influence is wanted. */
  readonly measures?: boolean;
  /** A trial to race against. The candidate is dropped if one fold's loss is more than that trial's by the share `slack`. */
  readonly leader?: Trial;
  readonly slack?: number;
}

export interface TrialSetting {
  /** For the kernel estimator. Its rows are replaced by each candidate's. */
  readonly plan: Plan;
  /** A linear estimator, if one is to stand for the linear kernel. */
  readonly linear: Recipe | undefined;
  /** The options that the user gave, which no candidate changes. */
  readonly fixed: GridPoint;
  /** Once it says so, nothing more is tried. */
  readonly isOver: (() => boolean) | undefined;
}

/** A fold's fit only has to rank the candidates. At this tolerance it ranks them as at 0.001, in about half the time. */
const FOLD_TOL = 0.02;
/** With fewer rows, one fold says too little, and all of them take little time. */
const LEAST_ROWS_TO_RACE = 600;
/**
 * Gains are shares of the loss. With no noise, that could be halved for ever by a larger C and a narrower tube, in ever
 * slower fits. So even a perfect score has this loss, or for an error this share of the baseline's.
 */
const LEAST_LOSS = 0.002;
/** About as many as a search tries, for the progress that it reports. */
const USUAL_TRIALS = 22;

export class Trials {
  readonly all: Trial[] = [];
  readonly folds: number;
  readonly #setting: TrialSetting;
  readonly #started = performance.now();
  #fraction = 0;

  constructor(setting: TrialSetting) {
    this.#setting = setting;
    this.folds = testRowsOf(setting.plan.data).length;
  }

  get plan(): Plan {
    return this.#setting.plan;
  }

  /** The first with the least loss. */
  get best(): Trial {
    return bestOf(this.all.filter(({ isDropped }) => !isDropped));
  }

  /** The candidate's trial, which is run only once. When time is up, the best of all instead. */
  async run(candidate: Candidate, options: TrialOptions = {}): Promise<Trial> {
    const isEnough = (trial: Trial): boolean => !options.measures || trial.isDropped || trial.influence.length > 0;
    const known = this.all.findLast((trial) => this.#isSame(trial, candidate) && isEnough(trial));
    if (known) return known;
    if (this.all.length > 0 && this.#setting.isOver?.()) return this.best;
    const trial = await this.#fit(candidate, options);
    // One that was run again to be measured is listed once.
    const place = this.all.findIndex((other) => this.#isSame(other, candidate));
    this.all[place < 0 ? this.all.length : place] = trial;
    return trial;
  }

  /** Tells `onProgress` that the search has ended. */
  finish(): void {
    this.#report(0, this.all.length * this.folds);
  }

  #isSame(a: Candidate, b: Candidate): boolean {
    const text = ({ point }: Candidate): string => JSON.stringify(this.#optionsAt(point));
    return a.view === b.view && a.weights === b.weights && text(a) === text(b);
  }

  /** Without those that the user fixed. Four digits keep a step there and back from being a new point. */
  #optionsAt({ kernel, C, gamma, epsilon, classWeight }: Point): GridPoint {
    const { linear, fixed } = this.#setting;
    const options = { kernel: kernel === "linear" && linear ? undefined : kernel, C, gamma, epsilon, classWeight };
    return Object.fromEntries(
      Object.entries(options)
        .filter(([name, value]) => value !== undefined && fixed[name] === undefined)
        .map(([name, value]) => [name, typeof value === "number" ? Number(value.toPrecision(4)) : value]),
    );
  }

  #recipeAt(point: Point): Recipe {
    const { plan, linear, fixed } = this.#setting;
    const options = this.#optionsAt(point);
    if (point.kernel === "linear" && linear) return withOptions(linear, options);
    // A tolerance wider than the tube would hide what ε does.
    const epsilon = Number(fixed.epsilon ?? point.epsilon ?? 1);
    return withOptions(plan.recipe, { ...options, tol: fixed.tol ?? Math.min(Math.max(epsilon / 2, 1e-3), FOLD_TOL) });
  }

  async #fit(candidate: Candidate, { measures = false, leader, slack = 0 }: TrialOptions): Promise<Trial> {
    const { plan } = this.#setting;
    const { view, point, weights } = candidate;
    const weightings = weights.map((ofFold) => ({ starts: view.starts, weights: ofFold, measures }));
    const onProgress = ({ done }: SearchProgress): void =>
      this.#report(done, Math.max(USUAL_TRIALS, this.all.length + 2) * this.folds);
    const outputs = new Array<OutputValue | null>(view.X.rows).fill(null);
    const influence: (readonly number[])[] = [];
    const races = leader !== undefined && leader.result.score !== null && view.X.rows >= LEAST_ROWS_TO_RACE;
    const toBeat = races ? this.#lossOf((leader.result as ScoredPoint).scores.at(-1) as number) : Infinity;
    const [[outcome]] = await runPaths(
      { ...plan, data: { ...plan.data, rows: view.X }, onProgress },
      [{ ...onePoint(this.#recipeAt(point)), weightings }],
      {
        onOutput({ fold, rows }, output): void {
          for (const [k, row] of rows.entries()) outputs[row] = output.values[k];
          if (output.influence) influence[fold] = output.influence;
        },
        isPromising: races ? (score) => this.#lossOf(score) <= toBeat + slack * Math.abs(toBeat) + 1e-12 : undefined,
      },
    );
    const result = resultAt(this.#optionsAt(point), outcome);
    const trial = { view, point, weights, result, outputs, influence: [], isDropped: false };
    if (result.score === null) return { ...trial, loss: Infinity };
    const loss = this.#lossOf(result.score);
    if (races && result.scores.length < this.folds)
      return { ...trial, loss: leader.loss + loss - toBeat, isDropped: true };
    return { ...trial, loss, influence };
  }

  /** A perfect error is 0, and any other perfect score is taken to be 1. */
  #lossOf(score: number): number {
    const { scorer, baseline } = this.#setting.plan;
    return scorer.direction < 0 ? score + LEAST_LOSS * (baseline ?? 0) : 1 - score + LEAST_LOSS;
  }

  #report(fits: number, total: number): void {
    const done = this.all.length * this.folds + fits;
    const seconds = (performance.now() - this.#started) / 1000;
    this.#fraction = Math.max(this.#fraction, done / total);
    this.#setting.plan.onProgress?.({ fraction: this.#fraction, done, total, seconds });
  }
}

/** The first with the least loss. Equal counts can sum to means that differ in the last bit. */
export function bestOf(trials: readonly Trial[]): Trial {
  return trials.reduce((leader, trial) => (trial.loss < leader.loss - 1e-12 ? trial : leader));
}

/** The weights for a fit on all the rows. */
export function meanWeights({ weights }: Candidate): number[] {
  return weights[0].map((_, j) => Number((sum(weights.map((ofFold) => ofFold[j])) / weights.length).toPrecision(4)));
}
