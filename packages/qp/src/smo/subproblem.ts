// Sequential minimal optimisation on one working set. Each step raises xᵢ and lowers xⱼ by the same t, which keeps their
// group's sum. Along that line the objective changes by −t(gⱼ − gᵢ) + ½t²(Pᵢᵢ + Pⱼⱼ − 2Pᵢⱼ). i has the least gradient that
// can rise, and j is the partner with the greatest drop: the second-order rule of Fan, Chen and Lin (2005).
//
// The steps follow a copy of the gradient in P's own precision, the slopes. Only differences within a group matter, so
// slopes are measured from the group's middle and in units of the violation, where float32 has digits to spare. The
// copy lasts for one round: the gradient itself is updated from the net change, in float64.

import { type FloatArray, gather, SvmError } from "@svm/linalg";
import { createWorkspace, type StepLoops, stepLoops, type VectorLoops, vectorLoops } from "@svm/linalg/internal";
import { changesBetween } from "../box/descent.js";
import type { CheckedBoxProblem } from "../box-problem.js";
import type { Extremes } from "../optimality.js";
import { Block } from "./block.js";
import { descendValley, newtonCost, type Valley } from "./newton.js";

/** A few units of rounding. */
const FUZZ = 4 * Number.EPSILON;

/** Pair steps between looks at the free variables, and about what each costs in multiplications. */
const [LOOK_EVERY, PASSES, STEP_OVERHEAD] = [64, 2, 200];

export interface SubproblemResult {
  readonly steps: number;
  /** The variables that changed, and by how much. */
  readonly moved: Int32Array;
  readonly changes: Float64Array;
  /** Whether some pair could lower the objective without end. */
  readonly unbounded: boolean;
}

export class Subproblem {
  readonly release: () => void;
  readonly #problem: CheckedBoxProblem;
  readonly #loops: StepLoops;
  readonly #vectors: VectorLoops;
  readonly #block: Block;
  readonly #slopes: FloatArray;
  readonly #riseBars: FloatArray;
  readonly #fallBars: FloatArray;
  readonly #x: Float64Array;
  readonly #product: Float64Array;
  readonly #takesNewtonSteps: boolean;
  #set: Int32Array = new Int32Array(0);
  /** The gradient that a slope of 1 stands for, and the least curvature that the search believes. */
  #unit = Number.NaN;
  #floor = Number.NaN;

  constructor(problem: CheckedBoxProblem, capacity: number, takesNewtonSteps: boolean) {
    const matrix = Block.room(problem.P, capacity);
    const vector = [matrix[0], capacity] as const;
    const { arrays, exportsOf, release } = createWorkspace({
      ...{ matrix, diagonal: vector, slopes: vector, riseBars: vector, fallBars: vector },
      product: ["f64", capacity],
    });
    this.release = release;
    this.#problem = problem;
    this.#loops = stepLoops({ exportsOf }, arrays);
    this.#vectors = vectorLoops({ exportsOf });
    const scores = new Float64Array(capacity);
    this.#block = new Block(problem.P, arrays.matrix, arrays.diagonal, () => this.#urgency(scores));
    this.#slopes = arrays.slopes;
    this.#riseBars = arrays.riseBars;
    this.#fallBars = arrays.fallBars;
    this.#x = new Float64Array(capacity);
    this.#product = arrays.product;
    this.#takesNewtonSteps = takesNewtonSteps;
  }

  /** Takes up a set, which is ordered by group. */
  load(
    set: Int32Array,
    x: Float64Array,
    gradient: Float64Array,
    { leastRising, mostFalling, violation }: Extremes,
  ): void {
    this.#set = set;
    this.#block.load(set);
    const { diagonal } = this.#block;
    const { groups } = this.#problem;
    // A group with no room on one side takes no step.
    const middles = leastRising.map((least, group) => least / 2 + mostFalling[group] / 2);
    // A power of two costs no digits.
    const unit = 2 ** Math.floor(Math.log2(violation));
    let largest = 0;
    for (let k = 0; k < set.length; k++) {
      const middle = middles[groups[set[k]]];
      this.#slopes[k] = Number.isFinite(middle) ? (gradient[set[k]] - middle) / unit : 0;
      this.#assign(k, x[set[k]]);
      largest = Math.max(largest, Math.abs(diagonal[k]));
    }
    if (!Number.isFinite(largest)) {
      throw new SvmError("NUMERIC_OVERFLOW", "The matrix overflows float64. Scale the data.");
    }
    this.#unit = unit;
    this.#floor = FUZZ * largest || 1;
  }

  /** Improves `x` within the set, until the chosen pairs violate by at most `tolerance`. */
  solve(x: Float64Array, tolerance: number, maxSteps: number): SubproblemResult {
    const set = this.#set;
    const starts = groupStarts(set, this.#problem.groups);
    const groupCount = starts.length - 1;
    let steps = 0;
    let step = 0;
    let pairSteps = 0;
    // The groups take turns until none of them can step.
    for (
      let turn = 0, idle = 0;
      idle < groupCount && steps < maxSteps && step < Infinity;
      turn = (turn + 1) % groupCount
    ) {
      step = this.#stepWithin(starts[turn], starts[turn + 1], tolerance / this.#unit);
      idle = step > 0 ? 0 : idle + 1;
      if (step === 0) continue;
      steps++;
      if (!this.#takesNewtonSteps || ++pairSteps % LOOK_EVERY !== 0) continue;
      // Newton's step is taken once the pair steps have cost as much, so it can at worst double the work.
      const free = starts.slice(1).map((end, group) => this.#freeAmong(starts[group], end));
      const cost = free.reduce((total, { length }) => total + newtonCost(length, set.length), 0);
      if (pairSteps * (PASSES * set.length + STEP_OVERHEAD) < cost) continue;
      for (const variables of free)
        if (this.#block.reserve(variables.length)) steps += descendValley(this.#valley(), variables, maxSteps - steps);
      pairSteps = 0;
    }
    const local = this.#x;
    const { moved, changes } = changesBetween(set, gather(x, set), local);
    for (let k = 0; k < set.length; k++) x[set[k]] = local[k];
    return { steps, moved, changes, unbounded: step === Infinity };
  }

  /** Brings the gradient of the set's own variables up to date, from the rows of P that are at hand. */
  updateGradient({ moved, changes }: SubproblemResult, gradient: Float64Array): void {
    const [set, block] = [this.#set, this.#block];
    const product = this.#product.subarray(0, set.length).fill(0);
    for (let k = 0, at = 0; at < moved.length; k++) {
      if (set[k] !== moved[at]) continue;
      if (!block.has(k)) block.reserve(1);
      this.#vectors.addScaled(product, block.values, block.row(k), changes[at++]);
    }
    for (let k = 0; k < set.length; k++) gradient[set[k]] += product[k];
  }

  #assign(k: number, value: number): void {
    this.#x[k] = value;
    this.#riseBars[k] = value < this.#problem.upper[this.#set[k]] ? 0 : Infinity;
    this.#fallBars[k] = value > this.#problem.lower[this.#set[k]] ? 0 : Infinity;
  }

  /** How far each variable is on the wrong side of the middle between the worst two. */
  #urgency(scores: Float64Array): Float64Array {
    const [slopes, riseBars, fallBars, size] = [this.#slopes, this.#riseBars, this.#fallBars, this.#set.length];
    const middle = slopes[this.#loops.leastRising(0, size)] / 2 + slopes[this.#loops.mostFalling(0, size)] / 2;
    for (let k = 0; k < size; k++)
      scores[k] = Math.max(middle - slopes[k] - riseBars[k], slopes[k] - fallBars[k] - middle);
    return scores;
  }

  #freeAmong(start: number, end: number): number[] {
    const free: number[] = [];
    for (let k = start; k < end; k++) if (this.#riseBars[k] + this.#fallBars[k] === 0) free.push(k);
    return free;
  }

  #valley(): Valley {
    const [set, x, slopes, unit, block] = [this.#set, this.#x, this.#slopes, this.#unit, this.#block];
    const { lower, upper } = this.#problem;
    const product = this.#product.subarray(0, set.length);
    return {
      rowOf: (k) => block.values.subarray(block.row(k)),
      gradientOf: (free) => gather(slopes, free).map((slope) => slope * unit),
      room: (k, sign) => (sign > 0 ? upper[set[k]] - x[k] : x[k] - lower[set[k]]),
      product: (free, direction) => {
        product.fill(0);
        for (let at = 0; at < free.length; at++)
          this.#vectors.addScaled(product, block.values, block.row(free[at]), direction[at]);
        return product;
      },
      move: (free, direction, length, blocker) => {
        for (let at = 0; at < free.length; at++) {
          const k = free[at];
          const wanted = x[k] + (at === blocker ? Infinity : length) * direction[at];
          this.#assign(k, Math.min(Math.max(wanted, lower[set[k]]), upper[set[k]]));
        }
        for (let k = 0; k < product.length; k++) slopes[k] += (length * product[k]) / unit;
      },
    };
  }

  /** Takes one step among the variables from `start` up to `end`, and returns its length: 0 if none is needed. */
  #stepWithin(start: number, end: number, slopeTolerance: number): number {
    const slopes = this.#slopes;
    const loops = this.#loops;
    const x = this.#x;
    const i = loops.leastRising(start, end);
    if (i < 0) return 0;
    const block = this.#block;
    block.reserve(2);
    const rowI = block.row(i);
    const j = loops.bestPartner(i, rowI, this.#floor, start, end);
    if (j < 0) return 0;
    const rise = slopes[j] - slopes[i];
    if (rise <= slopeTolerance && slopes[loops.mostFalling(start, end)] - slopes[i] <= slopeTolerance) return 0;

    const rowJ = block.row(j);
    const curvature = block.values[rowI + i] + block.values[rowJ + j] - 2 * block.values[rowI + j];
    const ceiling = this.#problem.upper[this.#set[i]];
    const floor = this.#problem.lower[this.#set[j]];
    const room = Math.min(ceiling - x[i], x[j] - floor);
    const step = curvature > 0 ? Math.min((rise * this.#unit) / curvature, room) : room;
    if (step === Infinity) return step;
    // A variable within rounding of its bound goes onto it, or it would pass for free.
    const fuzz = FUZZ * Math.max(Math.abs(x[i]), Math.abs(x[j]), step);
    if (step <= fuzz && step < room) return 0;
    this.#assign(i, ceiling - x[i] - step <= fuzz ? ceiling : x[i] + step);
    this.#assign(j, x[j] - floor - step <= fuzz ? floor : x[j] - step);
    loops.addDifference(rowI, rowJ, step / this.#unit, this.#set.length);
    return step;
  }
}

/** Where each group of the set begins, and then where the last ends. */
function groupStarts(set: Int32Array, groups: Int32Array): number[] {
  const starts = [0];
  for (let k = 1; k < set.length; k++) if (groups[set[k]] !== groups[set[k - 1]]) starts.push(k);
  return [...starts, set.length];
}
