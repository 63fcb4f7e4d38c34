import { gather, largestMagnitude, Random } from "@svm/linalg";
import type { Point } from "./point.js";
import type { ScaledProblem } from "./scale.js";
import { gatheredDot } from "./sums.js";
import type { WorkingSet } from "./working-set.js";

/** A constraint outside the working set whose value changes along a direction. */
export interface Approach {
  readonly constraint: number;
  /** The change for a step of length 1. */
  readonly rate: number;
  /** The distance to the bound ahead, which may be Infinity. */
  readonly slack: number;
}

/** How far to go, and the constraint met there, if any. */
export interface Stop {
  readonly length: number;
  readonly blocker?: Approach;
}

/** A rate below this share of the direction is rounding error: the constraint depends on the working set. */
const LEAST_RATE = 1e-12;
/** A slack below this share of the free variables is rounding error: the constraint is active. */
const LEAST_SLACK = 8 * Number.EPSILON;

/**
 * Finds the constraint that ends a step.
 *
 * At a degenerate point, steps have length zero and the working set could cycle. So the active constraints there get
 * random, infinitely small slacks, and steps are taken in those (Wolfe's method). That problem is not degenerate: its
 * objective falls at every step, and no working set comes back. The real problem is never perturbed.
 */
export class RatioTest {
  readonly #problem: ScaledProblem;
  readonly #point: Point;
  readonly #set: WorkingSet;
  readonly #tinySlacks = new Map<number, number>();
  readonly #random = new Random(0);

  constructor(problem: ScaledProblem, point: Point, set: WorkingSet) {
    this.#problem = problem;
    this.#point = point;
    this.#set = set;
  }

  approaches(direction: Float64Array): Approach[] {
    const { size, C, lower, upper } = this.#problem;
    const { values } = this.#point;
    const { free } = this.#set;
    const leastRate = LEAST_RATE * largestMagnitude(direction);
    const found: Approach[] = [];
    const consider = (constraint: number, rate: number): void => {
      if (!(Math.abs(rate) > leastRate)) return;
      const slack = rate > 0 ? upper[constraint] - values[constraint] : values[constraint] - lower[constraint];
      found.push({ constraint, rate, slack: Math.max(slack, 0) });
    };
    for (let k = 0; k < free.length; k++) consider(free[k], direction[k]);
    for (let i = 0; i < C.length; i++)
      if (!this.#set.has(size + i)) consider(size + i, gatheredDot(C[i], free, direction));
    return found;
  }

  /** Of the constraints that are met first, to rounding, takes the one met most squarely (Harris's two passes). */
  firstStop(approaches: readonly Approach[], longest: number): Stop {
    const blur = LEAST_SLACK * largestMagnitude(gather(this.#point.x, this.#set.free));
    let reach = longest;
    for (const { rate, slack } of approaches) reach = Math.min(reach, (slack + blur) / Math.abs(rate));
    const met = reach < longest ? approaches.filter(({ rate, slack }) => slack / Math.abs(rate) <= reach) : [];
    const blocker = least(met, ({ rate }) => -Math.abs(rate));
    if (blocker && blocker.slack <= blur) {
      const tied = met.filter(({ slack }) => slack <= blur);
      return { length: 0, blocker: this.#breakTie(tied, approaches) };
    }
    this.#tinySlacks.clear();
    return { length: blocker ? blocker.slack / Math.abs(blocker.rate) : longest, blocker };
  }

  #breakTie(tied: readonly Approach[], approaches: readonly Approach[]): Approach {
    const { lower, upper } = this.#problem;
    const slacks = this.#tinySlacks;
    // Keyed by side: c for the upper bound of constraint c, and ~c for its lower bound.
    const ahead = ({ constraint, rate }: Approach): number => (rate > 0 ? constraint : ~constraint);
    for (const approach of tied) {
      if ((slacks.get(ahead(approach)) ?? 0) > 0) continue;
      // An equality never leaves the set again, so it is favoured.
      const weight = lower[approach.constraint] === upper[approach.constraint] ? 0.01 : 1;
      slacks.set(ahead(approach), weight * (1 + this.#random.uniform()));
    }
    const ratio = (approach: Approach): number => (slacks.get(ahead(approach)) as number) / Math.abs(approach.rate);
    const blocker = least(tied, ratio) as Approach;
    const length = ratio(blocker);
    for (const approach of approaches) {
      const [key, travelled] = [ahead(approach), length * Math.abs(approach.rate)];
      const [before, behind] = [slacks.get(key), slacks.get(~key)];
      if (before !== undefined) slacks.set(key, before - travelled);
      if (behind !== undefined) slacks.set(~key, behind + travelled);
    }
    slacks.set(ahead(blocker), 0);
    return blocker;
  }
}

function least<Item>(items: readonly Item[], measure: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  for (const item of items) if (best === undefined || measure(item) < measure(best)) best = item;
  return best;
}
