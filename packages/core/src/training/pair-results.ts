// Turns a batch's solved pairs into machines. There may be half a million, so a pair costs a few passes over its rows and
// no array of its own, not even one to destructure. The figures are those of formulations/assess.ts, for the hinge loss.

import type { BuiltInSource } from "@svm/kernels/internal";
import { gather, nonZeros, type Precision, range } from "@svm/linalg";
import { type Batch, FIRST_SIZE, PLACE, PROBLEM_WORDS, SECOND_SIZE, type Steps } from "@svm/qp/internal";
import { CalibrationFolds, calibrate, withObserved } from "../calibration/calibrate.js";
import { costsOf } from "../formulations/dual.js";
import type { FittedKernelMachine } from "../models/machine.js";
import type { Report, Warning } from "../models/report.js";
import { sampleOf } from "../models/sample.js";
import { pairAt } from "../multiclass/pairs.js";
import { FINISHED_ON_CPU } from "./gpu.js";
import { now, type PathPoint, type TrainingJob } from "./job.js";
import { backendOf, trainMachine } from "./machine.js";
import {
  FLOAT32_SHARE,
  NOISE_FACTOR,
  SAMPLE_FACTOR,
  sampledError,
  sampledFloat32Error,
  valueErrors,
} from "./precision.js";
import type { JobListener } from "./progress.js";
import { calibrationWarnings } from "./warnings.js";

/** Estimated rounding up to this share of the tolerance needs no check. */
const SAFE_SHARE = 0.02;

interface Optimum {
  readonly intercept: number;
  readonly violation: number;
  /** How much the decisions vary over the pair's rows, or 1 if they vary more. Tolerances are a share of this. */
  readonly unit: number;
}

/** With g = Kβ − y, the intercept is −g on the free rows, or the middle of the range that the bounded rows allow. */
function optimumOf({ problems, costs, x, products }: Batch, problem: number): Optimum {
  const place = problems[PROBLEM_WORDS * problem + PLACE];
  const middle = place + problems[PROBLEM_WORDS * problem + FIRST_SIZE];
  let leastRising = Infinity;
  let mostFalling = -Infinity;
  let least = Infinity;
  let most = -Infinity;
  let freeTotal = 0;
  let free = 0;
  for (let k = place, end = middle + problems[PROBLEM_WORDS * problem + SECOND_SIZE]; k < end; k++) {
    const product = products[k];
    const size = Math.abs(x[k]);
    const gradient = k < middle ? product + 1 : product - 1;
    const canRise = k < middle ? size > 0 : size < costs[k];
    const canFall = k < middle ? size < costs[k] : size > 0;
    if (canRise && gradient < leastRising) leastRising = gradient;
    if (canFall && gradient > mostFalling) mostFalling = gradient;
    if (canRise && canFall) {
      freeTotal += gradient;
      free++;
    }
    if (product < least) least = product;
    if (product > most) most = product;
  }
  const intercept = free > 0 ? -freeTotal / free : -(leastRising / 2 + mostFalling / 2);
  return { intercept, violation: mostFalling - leastRising, unit: Math.min(most - least, 1) };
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
  readonly #backend: Report["backend"];
  readonly #warnings: readonly Warning[];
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
    this.#backend = backendOf(job, precision);
    this.#warnings = job.gpu && precision === "f64" ? [FINISHED_ON_CPU] : [];
    this.#errors = valueErrors(job.source, range(job.weights.length), precision);
    this.#precision = precision;
    // The estimates are of our own loops, and a GPU's driver may round worse.
    this.#trusted = precision === "f64" ? 1 : job.gpu ? 0 : SAFE_SHARE;
    if (precision === "f64") point.predictsIn = "f64";
  }

  /** The batch's first `count` problems, which have this many variables, are the machines from `firstIndex` on. */
  *read(firstIndex: number, count: number, variables: number, seconds: number): Steps<void> {
    const [job, { point }] = [this.#job, this];
    const { classRows } = job;
    const supportCount = nonZeros(this.#batch.x.subarray(0, variables)).length;
    [this.#support, this.#coef, this.#used] = [new Int32Array(supportCount), new Float64Array(supportCount), 0];
    let [first, second] = pairAt(firstIndex, classRows.length);
    for (let problem = 0; problem < count && !point.error; problem++) {
      const index = firstIndex + problem;
      const unfinished = this.#readPair(index, problem, classRows[first], classRows[second], seconds);
      if (unfinished === "late") return;
      if (unfinished) {
        const { support: rows, coef } = unfinished;
        const start = { rows, coef, C: this.C, iterations: this.#batch.steps[problem] };
        yield* trainMachine(job, [point], index, start, this.#listener);
      }
      if (++second === classRows.length) second = ++first + 1;
    }
  }

  /** Adds the pair's machine to the point, or returns it for the general solver to finish. */
  #readPair(
    index: number,
    problem: number,
    negative: Int32Array,
    positive: Int32Array,
    seconds: number,
  ): FittedKernelMachine | "late" | undefined {
    const job = this.#job;
    const { intercept, violation, unit } = optimumOf(this.#batch, problem);
    let machine = this.#machineOf(problem, negative, positive, intercept, seconds);
    const isSolved =
      violation <= this.tol * unit && this.#isRoundingSmall(machine, problem, negative, positive, job.tol * unit);
    // Past the time limit, only pairs that need no more work are kept.
    if ((!isSolved || job.probability) && index > 0 && now() >= job.deadline) return "late";
    if (isSolved && job.probability) machine = this.#calibrated(machine, index, problem);
    if (!isSolved || !machine.report.converged) return machine;
    this.point.machines.push(machine);
    this.#listener.onMachine(machine.report, violation);
    return undefined;
  }

  /** Rounding is estimated for every pair, and measured for the few whose estimate is the largest yet. */
  #isRoundingSmall(
    { support, coef }: FittedKernelMachine,
    problem: number,
    negative: Int32Array,
    positive: Int32Array,
    allowed: number,
  ): boolean {
    let squares = 0;
    for (let k = 0; k < support.length; k++) {
      const error = coef[k] * this.#errors[support[k]];
      squares += error * error;
    }
    const share = (2 * NOISE_FACTOR * Math.sqrt(squares)) / allowed;
    if (share <= this.#trusted) return true;
    if (this.#precision === "f64" || !(share < Infinity)) return false;
    const ofModel = sampledFloat32Error(this.#job.source as BuiltInSource, support, coef);
    const measured = Math.max(ofModel, this.#job.gpu ? this.#batchError(problem, negative, positive) : 0);
    // Pairs with a smaller estimate will not be measured, so this one may use only half of the room for rounding.
    if (!(SAMPLE_FACTOR * measured <= ((1 - FLOAT32_SHARE) * allowed) / 2)) return false;
    this.#trusted = share;
    return true;
  }

  /** The sampled error of the products that the batch itself found. */
  #batchError(problem: number, negative: Int32Array, positive: Int32Array): number {
    const { problems, x, products } = this.#batch;
    const members = Int32Array.from([...negative, ...positive]);
    const place = problems[PROBLEM_WORDS * problem + PLACE];
    const [coef, own] = [x, products].map((all) => all.subarray(place, place + members.length));
    return sampledError(this.#job.source, members, coef, own);
  }

  #machineOf(
    problem: number,
    negative: Int32Array,
    positive: Int32Array,
    intercept: number,
    seconds: number,
  ): FittedKernelMachine {
    const { problems, costs, x, products, steps } = this.#batch;
    const support = this.#support;
    const coef = this.#coef;
    const start = this.#used;
    const place = problems[PROBLEM_WORDS * problem + PLACE];
    const level = products[place];
    let used = start;
    let normSquared = 0;
    let gain = 0;
    let loss = 0;
    // The two classes' rows are merged, so that the support vectors rise.
    for (let n = 0, p = 0; n < negative.length || p < positive.length; ) {
      const isNegative = p === positive.length || (n < negative.length && negative[n] < positive[p]);
      const k = isNegative ? place + n : place + negative.length + p;
      const row = isNegative ? negative[n++] : positive[p++];
      const beta = x[k];
      const product = products[k];
      const slack = isNegative ? 1 + (product + intercept) : 1 - (product + intercept);
      if (slack > 0) loss += costs[k] * slack;
      if (beta === 0) continue;
      support[used] = row;
      coef[used++] = beta;
      gain += Math.abs(beta);
      // Σβ = 0, so any constant may be taken off the products, and one of their own cancels least.
      normSquared += beta * (product - level);
    }
    this.#used = used;
    const primalObjective = normSquared / 2 + loss;
    const dualObjective = gain - normSquared / 2;
    return {
      support: support.subarray(start, used),
      coef: coef.subarray(start, used),
      intercept,
      C: this.C,
      epsilon: 0,
      total: 0,
      report: {
        converged: true,
        stopReason: "converged",
        solver: "smo",
        backend: this.#backend,
        iterations: steps[problem],
        primalObjective,
        dualObjective,
        dualityGap: Math.max(primalObjective - dualObjective, 0),
        seconds,
        warnings: this.#warnings,
      },
      normSquared: Math.max(normSquared, 0),
      sigmoid: null,
    };
  }

  /** The folds are solved in the pair's place in the batch. If one of them is left unfinished, so is the machine. */
  #calibrated(machine: FittedKernelMachine, index: number, problem: number): FittedKernelMachine {
    const [job, batch] = [this.#job, this.#batch];
    const sample = sampleOf(job, index);
    const [negatives, place] = [
      batch.problems[PROBLEM_WORDS * problem + FIRST_SIZE],
      batch.problems[PROBLEM_WORDS * problem + PLACE],
    ];
    const next = [place, place + negatives];
    const places = sample.members.map((_, k) => next[+(sample.targets[k] > 0)]++);
    const decisionsWith = (intercept: number): Float64Array =>
      sample.targets.map((_, k) => batch.products[places[k]] + intercept);
    const solution = batch.x.slice(place, place + places.length);
    batch.start.fill(0, place, place + places.length);
    let converged = true;
    const decisions = decisionsWith(machine.intercept);
    const folds = new CalibrationFolds(sample, job.seed);
    for (const weights of folds.weights()) {
      for (let k = 0; k < places.length; k++) batch.costs[places[k]] = this.C * weights[k];
      batch.solve(problem, 1, this.tol, undefined);
      const { intercept, violation, unit } = optimumOf(batch, problem);
      converged &&= violation <= this.tol * unit;
      folds.add({ decisions: decisionsWith(intercept), isFinished: true });
    }
    const rows = withObserved(sample, sample.members, job.observedWeights);
    const calibration = calibrate(rows, decisions, folds, job.classRows.length);
    // The next C starts from here.
    batch.x.set(solution, place);
    for (let k = 0; k < places.length; k++) batch.costs[places[k]] = this.C * sample.weights[k];
    return {
      ...machine,
      sigmoid: calibration.sigmoid,
      report: { ...machine.report, converged, warnings: [...this.#warnings, ...calibrationWarnings(calibration)] },
    };
  }
}
