// Sequential minimal optimisation on one working set. Each step raises xᵢ and lowers xⱼ by the same t, which keeps their
// group's sum. Along that line the objective changes by −t(gⱼ − gᵢ) + ½t²(Pᵢᵢ + Pⱼⱼ − 2Pᵢⱼ). i has the least gradient that
// can rise, and j is the partner with the greatest drop: the second-order rule of Fan, Chen and Lin (2005).

import { SvmError } from "@svm/linalg";
import { createWorkspace, type GainSearch, gather, type VectorLoops, vectorLoops } from "@svm/linalg/internal";
import { changesBetween } from "../box/descent.js";
import type { CheckedBoxProblem } from "../box-problem.js";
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
  readonly #loops: VectorLoops;
  readonly #block: Block;
  readonly #gradient: Float64Array;
  /** 0 where a variable can move that way and Infinity where it cannot, so that the searches need no branch. */
  readonly #riseBars: Float64Array;
  readonly #fallBars: Float64Array;
  readonly #x: Float64Array;
  readonly #product: Float64Array;
  readonly #takesNewtonSteps: boolean;
  #set: Int32Array = new Int32Array(0);

  constructor(problem: CheckedBoxProblem, capacity: number, takesNewtonSteps: boolean) {
    const vector = ["f64", capacity] as const;
    const layout = {
      diagonal: vector,
      gradient: vector,
      riseBars: vector,
      fallBars: vector,
      product: vector,
      urgency: vector,
    };
    const { arrays, exportsOf, release } = createWorkspace({
      ...layout,
      block: ["f64", Block.room(problem.P, capacity)],
    });
    this.release = release;
    this.#problem = problem;
    this.#loops = vectorLoops({ exportsOf });
    this.#block = new Block(problem.P, arrays.block, arrays.diagonal, () => this.#urgency(arrays.urgency));
    this.#gradient = arrays.gradient;
    this.#riseBars = arrays.riseBars;
    this.#fallBars = arrays.fallBars;
    this.#x = new Float64Array(capacity);
    this.#product = arrays.product;
    this.#takesNewtonSteps = takesNewtonSteps;
  }

  /** Improves `x` within `set`, which is ordered by group, until the chosen pairs violate by at most `tolerance`. */
  solve(
    set: Int32Array,
    x: Float64Array,
    gradient: Float64Array,
    tolerance: number,
    maxSteps: number,
  ): SubproblemResult {
    const search = this.#load(set, x, gradient);
    const { groups } = this.#problem;
    const starts = [0];
    for (let k = 1; k < set.length; k++) if (groups[set[k]] !== groups[set[k - 1]]) starts.push(k);
    starts.push(set.length);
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
      step = this.#stepWithin(search, starts[turn], starts[turn + 1], tolerance);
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

  /** The set's gradient after `solve`. */
  writeGradient(gradient: Float64Array): void {
    for (let k = 0; k < this.#set.length; k++) gradient[this.#set[k]] = this.#gradient[k];
  }

  #load(set: Int32Array, x: Float64Array, gradient: Float64Array): GainSearch {
    this.#set = set;
    this.#block.load(set);
    const { diagonal, values } = this.#block;
    let largest = 0;
    for (let k = 0; k < set.length; k++) {
      this.#gradient[k] = gradient[set[k]];
      this.#assign(k, x[set[k]]);
      largest = Math.max(largest, Math.abs(diagonal[k]));
    }
    if (!Number.isFinite(largest)) {
      throw new SvmError(
        "NUMERIC_OVERFLOW",
        "The matrix overflows float64. Scale the data, or lower a kernel's gamma or degree.",
      );
    }
    const floor = FUZZ * largest || 1;
    return { slopes: this.#gradient, bars: this.#fallBars, diagonal, matrix: values, floor };
  }

  #assign(k: number, value: number): void {
    this.#x[k] = value;
    this.#riseBars[k] = value < this.#problem.upper[this.#set[k]] ? 0 : Infinity;
    this.#fallBars[k] = value > this.#problem.lower[this.#set[k]] ? 0 : Infinity;
  }

  /** How far each variable is on the wrong side of the middle between the worst two. */
  #urgency(scores: Float64Array): Float64Array {
    const [gradient, riseBars, fallBars, size] = [this.#gradient, this.#riseBars, this.#fallBars, this.#set.length];
    let [least, most] = [Infinity, -Infinity];
    for (let k = 0; k < size; k++) {
      if (gradient[k] + riseBars[k] < least) least = gradient[k];
      if (gradient[k] - fallBars[k] > most) most = gradient[k];
    }
    const middle = least / 2 + most / 2;
    for (let k = 0; k < size; k++) {
      scores[k] = Math.max(middle - gradient[k] - riseBars[k], gradient[k] - fallBars[k] - middle);
    }
    return scores;
  }

  #freeAmong(start: number, end: number): number[] {
    const free: number[] = [];
    for (let k = start; k < end; k++) if (this.#riseBars[k] === 0 && this.#fallBars[k] === 0) free.push(k);
    return free;
  }

  #valley(): Valley {
    const [set, x, loops, block] = [this.#set, this.#x, this.#loops, this.#block];
    const { lower, upper } = this.#problem;
    const [gradient, product] = [this.#gradient, this.#product].map((vector) => vector.subarray(0, set.length));
    return {
      rowOf: (k) => block.values.subarray(block.row(k)),
      gradient,
      room: (k, sign) => (sign > 0 ? upper[set[k]] - x[k] : x[k] - lower[set[k]]),
      product(free, direction) {
        product.fill(0);
        for (let at = 0; at < free.length; at++)
          loops.addScaled(product, block.values, block.row(free[at]), direction[at]);
        return product;
      },
      move: (free, direction, length, blocker) => {
        for (let at = 0; at < free.length; at++) {
          const k = free[at];
          const wanted = x[k] + (at === blocker ? Infinity : length) * direction[at];
          this.#assign(k, Math.min(Math.max(wanted, lower[set[k]]), upper[set[k]]));
        }
        loops.addScaled(gradient, product, 0, length);
      },
    };
  }

  /** Takes one step among the variables from `start` up to `end`, and returns its length: 0 if none is needed. */
  #stepWithin(search: GainSearch, start: number, end: number, tolerance: number): number {
    const gradient = this.#gradient;
    const x = this.#x;
    const size = this.#set.length;
    const i = this.#loops.argMinSum(gradient, this.#riseBars, start, end);
    if (i < 0) return 0;
    const block = this.#block;
    block.reserve(2);
    const rowI = block.row(i);
    const j = this.#loops.argMaxGain(search, i, rowI, start, end);
    if (j < 0 || (gradient[j] - gradient[i] <= tolerance && !this.#canFallFrom(gradient[i] + tolerance, start, end)))
      return 0;

    const rowJ = block.row(j);
    const curvature = block.values[rowI + i] + block.values[rowJ + j] - 2 * block.values[rowI + j];
    const ceiling = this.#problem.upper[this.#set[i]];
    const floor = this.#problem.lower[this.#set[j]];
    const room = Math.min(ceiling - x[i], x[j] - floor);
    const step = curvature > 0 ? Math.min((gradient[j] - gradient[i]) / curvature, room) : room;
    if (step === Infinity) return step;
    // A variable within rounding of its bound goes onto it, or it would pass for free.
    const fuzz = FUZZ * Math.max(Math.abs(x[i]), Math.abs(x[j]), step);
    if (step <= fuzz && step < room) return 0;
    this.#assign(i, ceiling - x[i] - step <= fuzz ? ceiling : x[i] + step);
    this.#assign(j, x[j] - floor - step <= fuzz ? floor : x[j] - step);
    this.#loops.addDifference(gradient, block.values, rowI, rowJ, step, size);
    return step;
  }

  /** Whether a variable that can fall has a gradient above `level`. */
  #canFallFrom(level: number, start: number, end: number): boolean {
    for (let k = start; k < end; k++) if (this.#gradient[k] - this.#fallBars[k] > level) return true;
    return false;
  }
}
