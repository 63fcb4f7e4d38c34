// Many classes, with small pairs. Each kernel value is computed once, and the back end solves a batch of pairs at a time,
// each on one thread. A pair that it leaves unfinished, or whose rounding is in doubt, goes on to the general solver.
//
// The batch's values are each class's own block, which all its pairs share, and then the blocks between the two classes
// of each pair in the batch. A pair's variables are the first class's rows, then the second's.

import type { BuiltInSource } from "@svm/kernels/internal";
import type { Precision } from "@svm/linalg";
import type { Labelled } from "@svm/model/internal";
import { pairAt, pairCount, sampleOf } from "@svm/model/internal";
import {
  type Batch,
  type BatchShape,
  batchBytes,
  CROSS_BLOCK,
  FIRST_BLOCK,
  FIRST_SIZE,
  PLACE,
  PROBLEM_WORDS,
  SECOND_BLOCK,
  SECOND_SIZE,
  type SolverMatrix,
  type Steps,
} from "@svm/qp/internal";
import type { PathPoint, TrainingJob } from "./job.js";
import { PairReader } from "./pair-results.js";
import { largestProblem } from "./plan.js";
import { firstPrecision } from "./precision.js";
import type { JobListener } from "./progress.js";
import { now } from "./progress.js";
import { kernelSpread } from "./tolerance.js";
import { scaleToC } from "./warm-start.js";

/** A batch's values and variables should stay in the processor's cache, but give each thread a few pairs. */
const BATCH_VALUES = 2 ** 20;
const BATCH_VARIABLES = 2 ** 16;
const PAIRS_PER_THREAD = 4;
const MOST_VALUES = 2 ** 25;

function batchShapeOf(sizes: readonly number[], precision: Precision, threads: number): BatchShape {
  const largest = largestProblem(sizes);
  const pairs = pairCount(sizes.length);
  const wanted = Math.min(PAIRS_PER_THREAD * threads, pairs);
  const cross = Math.ceil(largest ** 2 / 4);
  const variables = Math.max(Math.min(BATCH_VARIABLES, pairs * largest), wanted * largest);
  const between = Math.max(Math.min(BATCH_VALUES, pairs * cross), Math.min(wanted * cross, MOST_VALUES), cross);
  const values = sizes.reduce((total, size) => total + size ** 2, between);
  return { precision, problems: Math.min(pairs, variables >> 1), variables, largest, values };
}

export function batchBytesOf(classSizes: readonly number[], precision: Precision, threads: number): number {
  return batchBytes(batchShapeOf(classSizes, precision, threads), threads);
}

/** Trains every point's machines. Returns false, with nothing done, where the back end has no batches. */
export function* trainSharedPairs(
  job: TrainingJob,
  points: readonly PathPoint[],
  listener: JobListener,
): Steps<boolean> {
  const { classRows, runtime } = job;
  const source = job.source as BuiltInSource;
  const sample = sampleOf(job, 0);
  const precision = firstPrecision(job, points[0].formulation, sample, job.tol, kernelSpread(source, sample.members));
  const sizes = classRows.map((rows) => rows.length);
  const threads = Math.min(runtime.pool?.threads ?? 1, job.plan.pairThreads);
  // Workers take part all together or not at all.
  const pool = threads === runtime.pool?.threads ? runtime.pool : { threads };
  const batch = job.smo.openBatch(batchShapeOf(sizes, precision, threads), source.operations(precision).heap, threads);
  if (!batch) return false;
  try {
    const blocks = new PairBlocks(job, (precision === "f32" && job.gpu) || source.operations(precision), batch);
    const readers = points.map((point) => new PairReader(job, point, batch, precision, listener));
    // At β = 0 the gradients are ±1.
    listener.onRound({ iterations: 0, violation: 2 });
    while (blocks.next < pairCount(classRows.length) && (blocks.next === 0 || now() < job.deadline)) {
      const started = now();
      const first = blocks.next;
      const { count, variables } = yield* blocks.load();
      let last: PairReader | undefined;
      for (const reader of readers.filter(({ point }) => !point.error)) {
        setProblems(batch, first, count, reader, last);
        batch.solve(0, count, reader.tol, pool);
        yield* reader.read(first, count, variables, (now() - started) / 1000 / count);
        last = reader;
      }
    }
    return true;
  } finally {
    batch.release();
  }
}

/** Writes the costs of the pairs from `firstIndex` on. The first C starts from 0, and each later one from the one before. */
function setProblems(
  { problems, costs, start, x }: Batch,
  firstIndex: number,
  count: number,
  { C, classCosts }: PairReader,
  last: PairReader | undefined,
): void {
  const before = last && last.C <= C ? { C: last.C, costs: costs.slice() } : undefined;
  if (before) start.set(x);
  else start.fill(0);
  for (let problem = 0; problem < count; problem++) {
    const [first, second] = pairAt(firstIndex + problem, classCosts.length);
    const place = problems[PROBLEM_WORDS * problem + PLACE];
    const middle = place + classCosts[first].length;
    costs.set(classCosts[first], place);
    costs.set(classCosts[second], middle);
    if (before) scaleToC(start, before.costs, costs, C / before.C, place, middle + classCosts[second].length);
  }
}

/** Fills the batch with one run of pairs after another. */
class PairBlocks {
  /** The index of the first pair that is not yet loaded. */
  next = 0;
  /** How many classes have their own block computed. */
  #ownBlocks = 0;
  readonly #batch: Batch;
  readonly #kernel: Pick<SolverMatrix, "block">;
  /** The training rows class after class, and where each class starts among them. */
  readonly #rows: Int32Array;
  readonly #starts: number[] = [0];
  /** Where each class's own block starts in the values. The last entry is where the other blocks start. */
  readonly #blocks: number[] = [0];

  constructor({ classRows, weights }: Labelled, kernel: Pick<SolverMatrix, "block">, batch: Batch) {
    this.#batch = batch;
    this.#kernel = kernel;
    this.#rows = new Int32Array(weights.length);
    for (const [code, rows] of classRows.entries()) {
      this.#rows.set(rows, this.#starts[code]);
      this.#starts.push(this.#starts[code] + rows.length);
      this.#blocks.push(this.#blocks[code] + rows.length ** 2);
    }
  }

  /** Returns how many pairs fitted, and how many variables they have. */
  *load(): Steps<{ count: number; variables: number }> {
    const { problems, costs, values } = this.#batch;
    const starts = this.#starts;
    const blocks = this.#blocks;
    const classes = starts.length - 1;
    let count = 0;
    let place = 0;
    let at = blocks[classes];
    for (let isFull = false; !isFull && this.next + count < pairCount(classes); ) {
      const [first, runStart] = pairAt(this.next + count, classes);
      const runAt = at;
      const size = starts[first + 1] - starts[first];
      let second = runStart;
      for (; second < classes; second++) {
        const other = starts[second + 1] - starts[second];
        isFull = at + size * other > values.length || place + size + other > costs.length;
        if (isFull) break;
        const word = PROBLEM_WORDS * count++;
        problems[word + FIRST_SIZE] = size;
        problems[word + SECOND_SIZE] = other;
        problems[word + FIRST_BLOCK] = blocks[first];
        problems[word + SECOND_BLOCK] = blocks[second];
        problems[word + CROSS_BLOCK] = at;
        problems[word + PLACE] = place;
        place += size + other;
        at += size * other;
      }
      // The first class meets every other, so its pairs bring in each class's own block.
      for (; this.#ownBlocks < second; this.#ownBlocks++)
        yield this.#compute(this.#ownBlocks, this.#ownBlocks, this.#ownBlocks + 1, blocks[this.#ownBlocks]);
      if (second > runStart) yield this.#compute(first, runStart, second, runAt);
    }
    this.next += count;
    return { count, variables: place };
  }

  /** Writes, from `at` on, a row of values against the class `code` for each row of the classes from `from` up to `to`. */
  #compute(code: number, from: number, to: number, at: number): unknown {
    const starts = this.#starts;
    const columns = this.#rows.subarray(starts[code], starts[code + 1]);
    const rows = this.#rows.subarray(starts[from], starts[to]);
    const places = new Int32Array(rows.length);
    for (let k = 0; k < places.length; k++) places[k] = at + k * columns.length;
    return this.#kernel.block(rows, columns, this.#batch.values, places);
  }
}
