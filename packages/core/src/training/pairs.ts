// Many classes, with small pairs. Each kernel value is computed once, and the back end solves a batch of pairs at a time,
// each on one thread. A pair that it leaves unfinished, or whose rounding is in doubt, goes on to the general solver.
//
// The batch's values are each class's own block, which all its pairs share, and then the blocks between the two classes
// of each pair in the batch. A pair's variables are the first class's rows, then the second's.

import type { BuiltInSource } from "@svm/kernels/internal";
import { affine, gather, type Precision, range } from "@svm/linalg";
import { type Batch, type BatchShape, batchBytes, PROBLEM_WORDS } from "@svm/qp/internal";
import { type Labelled, sampleOf } from "../models/sample.js";
import { pairCount } from "../multiclass/pairs.js";
import { now, type PathPoint, type TrainingJob } from "./job.js";
import { PairReader } from "./pair-results.js";
import { largestProblem } from "./plan.js";
import { firstPrecision } from "./precision.js";
import type { JobListener } from "./progress.js";
import { kernelSpread } from "./tolerance.js";
import { scaleToC } from "./warm-start.js";

/** A batch's values and variables should stay in the processor's cache, but give each thread a few pairs. */
const [BATCH_VALUES, BATCH_VARIABLES, PAIRS_PER_THREAD] = [2 ** 20, 2 ** 16, 4];
const MOST_VALUES = 2 ** 25;

function batchShapeOf(sizes: readonly number[], precision: Precision, threads: number): BatchShape {
  const [largest, pairs] = [largestProblem(sizes), pairCount(sizes.length)];
  const [wanted, cross] = [Math.min(PAIRS_PER_THREAD * threads, pairs), Math.ceil(largest ** 2 / 4)];
  const variables = Math.max(Math.min(BATCH_VARIABLES, pairs * largest), wanted * largest);
  const between = Math.max(Math.min(BATCH_VALUES, pairs * cross), Math.min(wanted * cross, MOST_VALUES), cross);
  const values = sizes.reduce((total, size) => total + size ** 2, between);
  return { precision, problems: Math.min(pairs, variables >> 1), variables, largest, values };
}

export function batchBytesOf(classSizes: readonly number[], precision: Precision, threads: number): number {
  return batchBytes(batchShapeOf(classSizes, precision, threads), threads);
}

/** Trains every point's machines. Returns false, with nothing done, where the back end has no batches. */
export function trainSharedPairs(job: TrainingJob, points: readonly PathPoint[], listener: JobListener): boolean {
  const { classRows, runtime } = job;
  const source = job.source as BuiltInSource;
  const sample = sampleOf(job, 0);
  const precision = firstPrecision(job, points[0].formulation, sample, job.tol, kernelSpread(source, sample.members));
  const [threads, sizes] = [runtime.pool?.threads ?? 1, classRows.map((rows) => rows.length)];
  const batch = job.smo.openBatch(batchShapeOf(sizes, precision, threads), source.operations(precision).heap, threads);
  if (!batch) return false;
  try {
    const blocks = new PairBlocks(job, source, precision, batch);
    const readers = points.map((point) => new PairReader(job, point, batch, precision, listener));
    // At β = 0 the gradients are ±1.
    listener.onRound({ iterations: 0, violation: 2 });
    while (blocks.next < pairCount(classRows.length) && now() < job.deadline) {
      const started = now();
      const first = blocks.next;
      const { count, weights } = blocks.load();
      let last: PairReader | undefined;
      for (const reader of readers.filter(({ point }) => !point.error)) {
        setStarts(batch, count, weights, last?.C, reader.C);
        batch.solve(0, count, reader.tol, runtime.pool);
        reader.read(first, count, (now() - started) / 1000 / count);
        last = reader;
      }
    }
    return true;
  } finally {
    batch.release();
  }
}

/** The first C starts from 0, and each later one from the one before. */
function setStarts(
  { problems, costs, start, x }: Batch,
  count: number,
  weights: Float64Array,
  lastC: number | undefined,
  C: number,
): void {
  costs.set(affine(weights, C));
  if (lastC === undefined || lastC > C) {
    start.fill(0, 0, weights.length);
    return;
  }
  start.set(x.subarray(0, weights.length));
  const before = affine(weights, lastC);
  for (let at = 0; at < PROBLEM_WORDS * count; at += PROBLEM_WORDS) {
    const place = problems[at + 5];
    scaleToC(start, before, costs, C / lastC, place, place + problems[at] + problems[at + 1]);
  }
}

/** Fills the batch with one run of pairs after another. */
class PairBlocks {
  /** The index of the first pair that is not yet loaded. */
  next = 0;
  #pair = [0, 1];
  readonly #batch: Batch;
  readonly #kernel: ReturnType<BuiltInSource["operations"]>;
  /** The training rows class after class, their weights, and where each class starts among them. */
  readonly #rows: Int32Array;
  readonly #weights: Float64Array;
  readonly #starts: number[] = [0];
  /** Where each class's own block starts in the values. The last entry is where the other blocks start. */
  readonly #blocks: number[] = [0];

  constructor({ classRows, weights }: Labelled, source: BuiltInSource, precision: Precision, batch: Batch) {
    this.#batch = batch;
    this.#kernel = source.operations(precision);
    this.#rows = new Int32Array(weights.length);
    for (const [code, rows] of classRows.entries()) {
      this.#rows.set(rows, this.#starts[code]);
      this.#starts.push(this.#starts[code] + rows.length);
      this.#blocks.push(this.#blocks[code] + rows.length ** 2);
      this.#compute(code, code, code + 1, this.#blocks[code]);
    }
    this.#weights = gather(weights, this.#rows);
  }

  /** Returns how many pairs fitted, and their variables' weights. */
  load(): { count: number; weights: Float64Array } {
    const [{ problems, costs, values }, starts, blocks, rowWeights] = [
      this.#batch,
      this.#starts,
      this.#blocks,
      this.#weights,
    ];
    const classes = starts.length - 1;
    let [first, second] = this.#pair;
    let [count, place, at] = [0, 0, blocks[classes]];
    for (let isFull = false; !isFull && first < classes - 1; ) {
      const [runStart, runAt, size] = [second, at, starts[first + 1] - starts[first]];
      for (; second < classes; second++) {
        const other = starts[second + 1] - starts[second];
        isFull = at + size * other > values.length || place + size + other > costs.length;
        if (isFull) break;
        const word = PROBLEM_WORDS * count++;
        problems[word] = size;
        problems[word + 1] = other;
        problems[word + 2] = blocks[first];
        problems[word + 3] = blocks[second];
        problems[word + 4] = at;
        problems[word + 5] = place;
        for (let k = 0; k < size; k++) costs[place++] = rowWeights[starts[first] + k];
        for (let k = 0; k < other; k++) costs[place++] = rowWeights[starts[second] + k];
        at += size * other;
      }
      if (second > runStart) this.#compute(first, runStart, second, runAt);
      if (!isFull) [first, second] = [first + 1, first + 2];
    }
    this.#pair = [first, second];
    this.next += count;
    return { count, weights: costs.slice(0, place) };
  }

  /** Writes, from `at` on, a row of values against the class `code` for each row of the classes from `from` up to `to`. */
  #compute(code: number, from: number, to: number, at: number): void {
    const starts = this.#starts;
    const columns = this.#rows.subarray(starts[code], starts[code + 1]);
    const rows = this.#rows.subarray(starts[from], starts[to]);
    const places = range(rows.length);
    for (let k = 0; k < places.length; k++) places[k] = at + k * columns.length;
    this.#kernel.block(rows, columns, this.#batch.values, places);
  }
}
