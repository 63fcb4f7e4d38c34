// Turns a batch's solved pairs into machines. There may be half a million, so they share their arrays.

import type { BuiltInSource } from "@svm/kernels/internal";
import { affine, gather, nonZeros, type Precision, range } from "@svm/linalg";
import { type Fit, pairAt } from "@svm/model/internal";
import { type Batch, PLACE, PROBLEM_WORDS, type Steps } from "@svm/qp/internal";
import { assess } from "../formulations/assess.js";
import { costsOf } from "../formulations/dual.js";
import type { PathPoint, TrainingJob } from "./job.js";
import { trainMachine } from "./machine.js";
import type { Trained } from "./machine-result.js";
import { machineOf } from "./machine-result.js";
import {
  FLOAT32_SHARE,
  NOISE_FACTOR,
  SAMPLE_FACTOR,
  sampledError,
  sampledFloat32Error,
  valueErrors,
} from "./precision.js";
import type { JobListener } from "./progress.js";
import { now } from "./progress.js";

/** Estimated rounding up to this share of the tolerance needs no check. */
const SAFE_SHARE = 0.02;

/** A pair on its own rows, in rising order. */
interface Pair extends Fit {
  readonly members: Int32Array;
  intercept: number;
}

function emptyPair(size: number, C: number): Pair {
  const [targets, weights, coef, decisions] = Array.from({ length: 4 }, () => new Float64Array(size));
  const members = new Int32Array(size);
  return { members, targets, weights, coef, decisions, intercept: 0, C, epsilon: 0, total: 0 };
}

/** Reads the machines of one point of the path. */
export class PairReader {
  readonly point: PathPoint;
  readonly C: number;
  /** For each class, the cost of each of its rows. */
  readonly classCosts: readonly Float64Array[];
  /** What the batch is solved to. */
  readonly tol: number;
  readonly #job: TrainingJob;
  readonly #batch: Batch;
  readonly #listener: JobListener;
  /** One for each size of pair, which is filled anew for each. */
  readonly #pairs: Pair[] = [];
  /** For each training row, about how far off its kernel values can be. */
  readonly #errors: Float64Array;
  readonly #precision: Precision;
  /** The largest estimate of rounding, as a share of the tolerance, that is known to be harmless. */
  #trusted: number;
  /** The machines' support vectors and coefficients, one after another. */
  #support = new Int32Array(0);
  #coef = new Float64Array(0);
  #used = 0;

  constructor(job: TrainingJob, point: PathPoint, batch: Batch, precision: Precision, listener: JobListener) {
    this.point = point;
    this.C = "C" in point.formulation ? point.formulation.C : NaN;
    this.classCosts = job.classRows.map((rows) => costsOf(gather(job.weights, rows), this.C));
    this.tol = precision === "f32" ? FLOAT32_SHARE * job.tol : job.tol;
    this.#job = job;
    this.#batch = batch;
    this.#listener = listener;
    this.#errors = valueErrors(job.source, range(job.weights.length), precision);
    this.#precision = precision;
    // The estimates are of our own loops, and a GPU's driver may round worse.
    const inFloat32 = job.gpu ? 0 : SAFE_SHARE;
    this.#trusted = precision === "f64" ? 1 : inFloat32;
    if (precision === "f64") point.predictsIn = "f64";
  }

  /** The batch's first `count` problems, which have this many variables, are the machines from `firstIndex` on. */
  *read(firstIndex: number, count: number, variables: number, seconds: number): Steps<void> {
    const job = this.#job;
    const { point } = this;
    this.#support = new Int32Array(nonZeros(this.#batch.x.subarray(0, variables)).length);
    this.#coef = new Float64Array(this.#support.length);
    this.#used = 0;
    for (let problem = 0; problem < count && !point.error; problem++) {
      const index = firstIndex + problem;
      const unfinished = this.#finish(this.#pairOf(index, problem), this.#batch.steps[problem], seconds);
      if (!unfinished) continue;
      // Past the time limit, only pairs that need no more work are kept.
      if (index > 0 && now() >= job.deadline) return;
      const start = { ...unfinished, C: this.C, iterations: this.#batch.steps[problem] };
      yield* trainMachine(job, [point], index, start, this.#listener);
    }
  }

  #pairOf(index: number, problem: number): Pair {
    const { classRows, weights: rowWeights } = this.#job;
    const batch = this.#batch;
    const [first, second] = pairAt(index, classRows.length);
    const negative = classRows[first];
    const positive = classRows[second];
    const size = negative.length + positive.length;
    this.#pairs[size] ??= emptyPair(size, this.C);
    const pair = this.#pairs[size];
    const { members, targets, weights, coef, decisions } = pair;
    const place = batch.problems[PROBLEM_WORDS * problem + PLACE];
    const intercept = interceptOf(batch, place, place + negative.length, place + size);
    for (let k = 0, n = 0, p = 0; k < size; k++) {
      const isNegative = p === positive.length || (n < negative.length && negative[n] < positive[p]);
      const at = isNegative ? place + n : place + negative.length + p;
      members[k] = isNegative ? negative[n++] : positive[p++];
      targets[k] = isNegative ? -1 : 1;
      weights[k] = rowWeights[members[k]];
      coef[k] = batch.x[at];
      decisions[k] = batch.products[at] + intercept;
    }
    pair.intercept = intercept;
    return pair;
  }

  /** Adds the pair's machine to the point, or returns its coefficients for the general solver to finish. */
  #finish(pair: Pair, iterations: number, seconds: number): { rows: Int32Array; coef: Float64Array } | undefined {
    const job = this.#job;
    const { members, coef, decisions } = pair;
    const start = this.#used;
    let squares = 0;
    let least = Infinity;
    let most = -Infinity;
    for (let k = 0; k < members.length; k++) {
      if (decisions[k] < least) least = decisions[k];
      if (decisions[k] > most) most = decisions[k];
      if (coef[k] === 0) continue;
      const error = coef[k] * this.#errors[members[k]];
      squares += error * error;
      this.#support[this.#used] = members[k];
      this.#coef[this.#used++] = coef[k];
    }
    const trained: Trained = {
      support: this.#support.subarray(start, this.#used),
      coef: this.#coef.subarray(start, this.#used),
      intercept: pair.intercept,
      C: this.C,
      epsilon: 0,
      total: 0,
      stopReason: "converged",
      solver: "smo",
      precision: this.#precision,
      noise: Math.sqrt(squares),
      iterations,
      seconds,
    };
    const figures = assess("classifier", pair);
    // Tolerances are a share of how much the decisions vary, or of 1 if they vary more.
    const unit = Math.min(most - least, 1);
    if (!(figures.kktViolation <= this.tol * unit && this.#isRoundingSmall(pair, trained, job.tol * unit)))
      return { rows: trained.support, coef: trained.coef };
    this.point.machines.push(machineOf(job, this.point.formulation, figures, trained));
    this.#listener.onMachine(trained, figures.kktViolation);
    return undefined;
  }

  /** Rounding is estimated for every pair, and measured for the few whose estimate is the largest yet. */
  #isRoundingSmall(pair: Pair, { support, coef, noise }: Trained, allowed: number): boolean {
    const { source, gpu } = this.#job;
    const share = (2 * NOISE_FACTOR * noise) / allowed;
    if (share <= this.#trusted) return true;
    if (this.#precision === "f64" || !(share < Infinity)) return false;
    const ofModel = sampledFloat32Error(source as BuiltInSource, support, coef);
    const ofBatch = gpu ? sampledError(source, pair.members, pair.coef, affine(pair.decisions, 1, -pair.intercept)) : 0;
    // Pairs with a smaller estimate will not be measured, so this one may use only half of the room for rounding.
    if (!(SAMPLE_FACTOR * Math.max(ofModel, ofBatch) <= ((1 - FLOAT32_SHARE) * allowed) / 2)) return false;
    this.#trusted = share;
    return true;
  }
}

/**
 * With g = Kβ − y, the intercept is −g on the free rows, or the middle of the range that the bounded rows allow.
 * The first class is from `start` up to `middle`, and the second from there up to `end`.
 */
function interceptOf({ costs, x, products }: Batch, start: number, middle: number, end: number): number {
  let leastRising = Infinity;
  let mostFalling = -Infinity;
  let freeTotal = 0;
  let free = 0;
  for (let k = start; k < end; k++) {
    const size = Math.abs(x[k]);
    const gradient = k < middle ? products[k] + 1 : products[k] - 1;
    if (size > 0 && size < costs[k]) {
      freeTotal += gradient;
      free++;
    } else if (k < middle === size > 0) leastRising = Math.min(leastRising, gradient);
    else mostFalling = Math.max(mostFalling, gradient);
  }
  return free > 0 ? -freeTotal / free : -(leastRising / 2 + mostFalling / 2);
}
