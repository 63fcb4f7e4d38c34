// The primal active-set iteration. Go towards the minimum on the face that the working set defines. If a constraint is
// in the way, stop there and add it. At the minimum, release a constraint whose multiplier has the wrong sign. If there
// is none, the point is optimal.

import { dot, firstNonFinite, gather, largestMagnitude } from "@svm/linalg";
import type { Budget } from "./budget.js";
import type { Goal } from "./goals.js";
import type { Point } from "./point.js";
import { price } from "./pricing.js";
import { type Approach, RatioTest, type Stop } from "./ratio-test.js";
import type { ScaledProblem } from "./scale.js";
import type { WorkingSet } from "./working-set.js";

/** "stalled": rounding or overflow stopped the objective from falling. */
export type Outcome = "minimum" | "unbounded" | "stalled" | "limit";

/** The error allowed for in a sum, as a share of its terms. It doubles whenever the objective has failed to fall. */
const ROUNDING = Number.EPSILON / 2;
const MOST_ROUNDING = 1e-9;
const MOST_POLISHES = 2;
/** On a flat edge, a constraint met at a smaller angle than this may be met only through the edge's own error. */
const GRAZING = 1e-8;

export class Descent {
  readonly #problem: ScaledProblem;
  readonly #point: Point;
  readonly #set: WorkingSet;
  readonly #goal: Goal;
  readonly #budget: Budget;
  readonly #ratioTest: RatioTest;
  readonly #strictness: { readonly tol: number; rounding: number; readonly barred: Set<number> };
  #isAtFaceMinimum = false;
  #stepsSinceRefresh = 0;
  #hasMovedSinceRefresh = false;
  #leastObjective = Infinity;
  #sharedNoise = 0;

  constructor(problem: ScaledProblem, point: Point, set: WorkingSet, goal: Goal, budget: Budget, tol: number) {
    this.#problem = problem;
    this.#point = point;
    this.#set = set;
    this.#goal = goal;
    this.#budget = budget;
    this.#ratioTest = new RatioTest(problem, point, set);
    this.#strictness = { tol, rounding: ROUNDING, barred: new Set() };
  }

  /** Moves the point and changes the working set. A verdict is only given on a freshly computed gradient. */
  run(): Outcome {
    const set = this.#set;
    // A refresh costs size², and so comes about once in `size` steps.
    const refreshInterval = Math.max(50, this.#problem.size / 4);
    let polishes = 0;
    this.#refresh();
    this.#isAtFaceMinimum = !set.isFlat;
    while (!this.#goal.isMet) {
      if (this.#strictness.rounding > MOST_ROUNDING) return "stalled";
      let released = -1;
      if (this.#isAtFaceMinimum || set.degreesOfFreedom === 0) {
        const prices = price(this.#problem, this.#point, set, this.#goal, this.#strictness);
        this.#sharedNoise = prices.sharedNoise;
        polishes = prices.needsPolish ? polishes + 1 : 0;
        if (!prices.needsPolish && prices.worst < 0) {
          if (this.#stepsSinceRefresh === 0) break;
          this.#refresh();
          continue;
        }
        if (!prices.needsPolish) {
          // The error left on the free variables is taken out of the gradient. An ill-conditioned face would magnify
          // it, until the step led back into the constraint just released.
          for (const [k, j] of set.free.entries()) this.#goal.gradient[j] -= prices.noise[k];
          released = prices.worst;
        }
      }
      if (this.#budget.isSpent) return "limit";
      if (released >= 0) set.release(released);
      const outcome = set.isFlat ? this.#slide(released) : this.#stepToMinimum(released);
      this.#budget.count(this.#problem, this.#point, set, this.#goal);
      if (outcome) return outcome;
      if (++this.#stepsSinceRefresh >= refreshInterval || polishes > MOST_POLISHES) this.#refresh();
    }
    return "minimum";
  }

  /** Undoes the drift of the updates: puts the point back on the working set's rows, and works the gradient out again. */
  #refresh(): void {
    const { size, upper } = this.#problem;
    const [point, set] = [this.#point, this.#set];
    point.refresh();
    for (let pass = 0; pass < 2; pass++) {
      // A large row's unavoidable error is left alone, or it would spread to the small rows.
      const misses = Float64Array.from(set.rows, (i) => {
        const miss = upper[size + i] - point.values[size + i];
        return Math.abs(miss) > Number.EPSILON * point.spread[i] ? miss : 0;
      });
      const correction = set.correction(misses);
      if (largestMagnitude(correction) === 0 || firstNonFinite(correction) >= 0) break;
      point.moveTo(set.free, point.destination(set.free, correction, 1));
      point.refresh();
    }
    const objective = this.#goal.refresh();
    if (objective < this.#leastObjective) this.#leastObjective = objective;
    else if (this.#hasMovedSinceRefresh) this.#strictness.rounding *= 2;
    this.#stepsSinceRefresh = 0;
    this.#hasMovedSinceRefresh = false;
  }

  #slope(direction: Float64Array): number {
    return dot(gather(this.#goal.gradient, this.#set.free), direction);
  }

  #stepToMinimum(released: number): Outcome | undefined {
    // After a release, the other degrees of freedom are at their best, and so Newton's step lies along the edge.
    const direction = released >= 0 ? this.#alongEdge() : this.#set.newtonStep(this.#goal.gradient);
    const stop = this.#goal.stop(this.#ratioTest, this.#ratioTest.approaches(direction), this.#slope(direction), 1);
    this.#isAtFaceMinimum = !stop.blocker;
    return this.#advance(direction, stop, released);
  }

  #alongEdge(): Float64Array {
    const { direction, curvature } = this.#set.edge();
    const length = -this.#slope(direction) / curvature;
    return direction.map((entry) => length * entry);
  }

  /** Goes downhill along a flat edge, until a constraint ends it. */
  #slide(released: number): Outcome | undefined {
    const { free } = this.#set;
    const edge = this.#set.edge();
    const downhill = this.#slope(edge.direction) > 0 ? -1 : 1;
    const direction = edge.direction.map((entry) => downhill * entry);
    const slope = this.#slope(direction);
    const speed = largestMagnitude(direction);
    const approaches = this.#ratioTest.approaches(direction);
    const stop = this.#goal.stop(this.#ratioTest, approaches, slope, Infinity);
    this.#isAtFaceMinimum = false;

    const grazes = ({ rate, slack }: Approach): boolean => slack === Infinity || Math.abs(rate) < GRAZING * speed;
    const isBlocked = stop.blocker && !(stop.length * edge.noise > -GRAZING * slope && approaches.every(grazes));
    const isEndless = !isBlocked && edge.curvature <= edge.noise;
    if (isEndless && this.#stepsSinceRefresh > 0) {
      this.#refresh();
      return this.#slide(released);
    }
    const isFar = isEndless || stop.length * speed > 1e3 * largestMagnitude(this.#point.x);
    if (isFar && (-slope <= this.#slopeNoise(direction) || (isEndless && this.#goal.phase === "feasibility"))) {
      this.#strictness.barred.add(released);
      this.#set.add(released >= 0 ? released : fastest(free, direction));
      this.#isAtFaceMinimum = released >= 0;
      return undefined;
    }
    if (isEndless) return "unbounded";
    if (!(edge.curvature * stop.length > -2 * slope)) return this.#advance(direction, stop, released);
    // The curvature is too slight to factorise, and yet over this distance the objective would rise.
    const outcome = this.#advance(direction, { length: -slope / edge.curvature }, released);
    this.#set.add(fastest(free, direction));
    return outcome;
  }

  /** The slope that a level direction could seem to have, with a margin. */
  #slopeNoise(direction: Float64Array): number {
    const { tol, rounding } = this.#strictness;
    const goal = this.#goal;
    const noise = (j: number): number => tol * goal.sizeOf(j) + 8 * (rounding * goal.spread[j] + this.#sharedNoise);
    return this.#set.free.reduce((sum, j, k) => sum + Math.abs(direction[k]) * noise(j), 0);
  }

  #advance(direction: Float64Array, { length, blocker }: Stop, released: number): Outcome | undefined {
    const { size, lower, upper } = this.#problem;
    const { free } = this.#set;
    const targets = this.#point.destination(free, direction, length);
    if (firstNonFinite(targets) >= 0) return "stalled";
    if (blocker && blocker.constraint < size) {
      targets[free.indexOf(blocker.constraint)] = (blocker.rate > 0 ? upper : lower)[blocker.constraint];
    }
    this.#goal.follow(free, this.#point.moveTo(free, targets), blocker);
    if (blocker) this.#set.add(blocker.constraint);
    if (length > 0) {
      this.#hasMovedSinceRefresh = true;
      if (released >= 0) this.#strictness.barred.clear();
    } else if (blocker?.constraint === released) {
      this.#strictness.barred.add(released);
    }
    return undefined;
  }
}

/** The variable that moves the most. Fixing it where it stands takes the direction out of the face. */
function fastest(free: readonly number[], direction: Float64Array): number {
  const speed = largestMagnitude(direction);
  return free[Math.max(direction.map(Math.abs).indexOf(speed), 0)];
}
