import { Random, sum } from "@svm/linalg";
import type { CheckedBoxProblem } from "../box-problem.js";
import type { Extremes } from "../optimality.js";

/** Violators are ranked in this many grades, which takes two passes and no sorting. */
const GRADES = 1024;
/** Shares: of a set that moved, and of the grades. */
const [WASTEFUL, MUCH] = [0.4, 0.55];
const MIXER = 0x9e3779b1 | 0;

/** Chooses each working set: some free variables of the last one, and the worst violators from both sides. */
export class Selector {
  readonly #problem: CheckedBoxProblem;
  readonly #capacity: number;
  readonly #isChosen: Uint8Array;
  /** By place among the active variables: (2 × group + side) × GRADES + grade, or −1. */
  readonly #bins: Int32Array;
  /** The last set, newest members first. */
  #last: number[] = [];
  #draws: Random | undefined;

  constructor(problem: CheckedBoxProblem, capacity: number) {
    this.#problem = problem;
    this.#capacity = capacity;
    this.#isChosen = new Uint8Array(problem.q.length);
    this.#bins = new Int32Array(problem.q.length > capacity ? problem.q.length : 0);
  }

  /** The set is ordered by group, and always holds the pair that violates most. */
  next(x: Float64Array, gradient: Float64Array, active: Int32Array, extremes: Extremes): Int32Array {
    const { lower, upper } = this.#problem;
    const free = this.#last.filter((i) => x[i] > lower[i] && x[i] < upper[i]);
    // Kept variables move again in each round, which is dear while the product has many rows.
    const share = active.length > x.length / 3 ? 1 / 4 : 2 / 3;
    const kept = free.slice(0, Math.max(Math.floor(share * this.#capacity) - 2, 0));
    return this.around(kept, x, gradient, active, extremes);
  }

  /**
   * The worst violators often lie together, so that moving a few satisfies them all, and the rest of the set is wasted.
   * After such a round, and until variables begin to settle, sets are drawn at random from all that violate much.
   */
  noteMoved(count: number): void {
    if (count < WASTEFUL * this.#last.length) this.#draws ??= new Random(0);
  }

  /** The same, but keeping the given variables. */
  around(
    kept: Iterable<number>,
    x: Float64Array,
    gradient: Float64Array,
    active: Int32Array,
    extremes: Extremes,
  ): Int32Array {
    const { groups, sums } = this.#problem;
    const set =
      active.length <= this.#capacity ? active.slice() : this.#choose([...kept], x, gradient, active, extremes).sort();
    return sums.length > 1 ? set.sort((i, j) => groups[i] - groups[j] || i - j) : set;
  }

  #choose(kept: number[], x: Float64Array, gradient: Float64Array, active: Int32Array, extremes: Extremes): Int32Array {
    const isChosen = this.#isChosen;
    for (const i of kept) isChosen[i] = 1;
    const fresh = extremes.worstPair.filter((i) => !isChosen[i]);
    for (const i of fresh) isChosen[i] = 1;
    const quotas = quotasOf(this.#grade(x, gradient, active, extremes), this.#capacity - kept.length - fresh.length);
    const bins = this.#bins;
    for (let k = 0; k < active.length; k++) if (bins[k] >= 0 && quotas[bins[k]]-- > 0) fresh.push(active[k]);
    this.#last = fresh.concat(kept);
    for (const i of this.#last) isChosen[i] = 0;
    return new Int32Array(this.#last);
  }

  /** Puts each violator in a bin by its group, its side and its gain as a share of the violation. Returns their counts. */
  #grade(
    x: Float64Array,
    gradient: Float64Array,
    active: Int32Array,
    { leastRising, mostFalling }: Extremes,
  ): Int32Array {
    const { lower, upper, groups, sums } = this.#problem;
    const [isChosen, bins] = [this.#isChosen, this.#bins];
    const counts = new Int32Array(2 * sums.length * GRADES);
    const salt = this.#draws && active.length > 0.9 * x.length ? 1 + this.#draws.integer(2 ** 30) : 0;
    const much = Math.floor(MUCH * GRADES);
    for (let k = 0; k < active.length; k++) {
      const i = active[k];
      const group = groups[i];
      const riseGain = x[i] < upper[i] ? mostFalling[group] - gradient[i] : 0;
      const fallGain = x[i] > lower[i] ? gradient[i] - leastRising[group] : 0;
      const gain = Math.max(riseGain, fallGain);
      bins[k] = -1;
      if (!(gain > 0) || isChosen[i]) continue;
      let grade = ((GRADES - 1) * (gain / (mostFalling[group] - leastRising[group]))) | 0;
      if (salt !== 0 && grade >= much) grade = much + ((Math.imul(i ^ salt, MIXER) >>> 12) % (GRADES - much));
      bins[k] = (2 * group + (riseGain > fallGain ? 0 : 1)) * GRADES + grade;
      counts[bins[k]]++;
    }
    return counts;
  }
}

/** How many to take from each bin. The sides of the groups share the room equally, and pass on what they cannot use. */
function quotasOf(counts: Int32Array, room: number): Int32Array {
  const quotas = new Int32Array(counts.length);
  const sides = Array.from({ length: counts.length / GRADES }, (_, side) => ({
    first: side * GRADES,
    total: sum(counts.subarray(side * GRADES, (side + 1) * GRADES)),
  })).sort((a, b) => a.total - b.total);
  for (const [k, { first }] of sides.entries()) {
    let share = Math.floor(room / (sides.length - k));
    for (let bin = first + GRADES - 1; bin >= first && share > 0; bin--) {
      quotas[bin] = Math.min(counts[bin], share);
      share -= quotas[bin];
      room -= quotas[bin];
    }
  }
  return quotas;
}
