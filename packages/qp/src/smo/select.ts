import type { CheckedBoxProblem } from "../box-problem.js";
import type { Extremes } from "../optimality.js";

/** The `capacity` items with the highest scores, in a heap with the weakest on top. */
class Shortlist {
  /** What a newcomer must beat. */
  bar = 0;
  readonly #items: number[] = [];
  readonly #scores: number[] = [];
  #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  offer(item: number, score: number): void {
    const items = this.#items;
    const scores = this.#scores;
    let hole = items.length;
    if (hole < this.#capacity) {
      items.push(item);
      scores.push(score);
      for (let parent = (hole - 1) >> 1; hole > 0 && scores[parent] > score; hole = parent, parent = (hole - 1) >> 1) {
        items[hole] = items[parent];
        scores[hole] = scores[parent];
      }
    } else {
      hole = 0;
      for (let child = 1; child < items.length; hole = child, child = 2 * hole + 1) {
        if (child + 1 < items.length && scores[child + 1] < scores[child]) child++;
        if (scores[child] >= score) break;
        items[hole] = items[child];
        scores[hole] = scores[child];
      }
    }
    items[hole] = item;
    scores[hole] = score;
    if (items.length === this.#capacity) this.bar = scores[0];
  }

  /** Empties the list, best first. */
  drain(): number[] {
    const items = this.#items;
    const ranked = new Array<number>(items.length);
    while (items.length > 0) {
      ranked[items.length - 1] = items[0];
      const item = items.pop() as number;
      const score = this.#scores.pop() as number;
      this.#capacity = items.length;
      if (items.length > 0) this.offer(item, score);
    }
    return ranked;
  }
}

/** Chooses each working set: the free variables of the last one, then the worst violators from both sides in turn. */
export class Selector {
  readonly #problem: CheckedBoxProblem;
  readonly #capacity: number;
  readonly #isChosen: Uint8Array;
  /** The last set, newest members first. */
  #last: number[] = [];

  constructor(problem: CheckedBoxProblem, capacity: number) {
    this.#problem = problem;
    this.#capacity = capacity;
    this.#isChosen = new Uint8Array(problem.q.length);
  }

  /** The set is ordered by group, and always holds the pair that violates most. */
  next(x: Float64Array, gradient: Float64Array, active: Int32Array, extremes: Extremes): Int32Array {
    const { lower, upper } = this.#problem;
    const free = this.#last.filter((i) => x[i] > lower[i] && x[i] < upper[i]);
    return this.around(free.slice(0, Math.max((this.#capacity >> 1) - 1, 0)), x, gradient, active, extremes);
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
    const room = this.#capacity - kept.length;
    const rankings = this.#rank(x, gradient, active, extremes, room);
    const fresh: number[] = [];
    for (let place = 0; place < room && fresh.length < room; place++) {
      for (const ranking of rankings) {
        if (place >= ranking.length || isChosen[ranking[place]] || fresh.length === room) continue;
        isChosen[ranking[place]] = 1;
        fresh.push(ranking[place]);
      }
    }
    this.#last = fresh.concat(kept);
    for (const i of this.#last) isChosen[i] = 0;
    return new Int32Array(this.#last);
  }

  /** The violators that can rise and those that can fall, for each group, starting with the worst group. */
  #rank(x: Float64Array, gradient: Float64Array, active: Int32Array, extremes: Extremes, room: number): number[][] {
    const { lower, upper, groups, sums } = this.#problem;
    const { leastRising, mostFalling } = extremes;
    const isChosen = this.#isChosen;
    const rising = Array.from(sums, () => new Shortlist(Math.ceil(room / 2)));
    const falling = Array.from(sums, () => new Shortlist(Math.ceil(room / 2)));
    for (let k = 0; k < active.length; k++) {
      const i = active[k];
      const group = groups[i];
      const riseGain = mostFalling[group] - gradient[i];
      const fallGain = gradient[i] - leastRising[group];
      if (riseGain > rising[group].bar && x[i] < upper[i] && !isChosen[i]) rising[group].offer(i, riseGain);
      if (fallGain > falling[group].bar && x[i] > lower[i] && !isChosen[i]) falling[group].offer(i, fallGain);
    }
    const violation = (group: number): number => Math.max(mostFalling[group] - leastRising[group], 0);
    return Array.from(sums.keys())
      .sort((a, b) => violation(b) - violation(a))
      .flatMap((group) => [rising[group].drain(), falling[group].drain()]);
  }
}
