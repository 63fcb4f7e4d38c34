import { toFittedWidth, toTrainingMatrix } from "@svm/features/internal";
import {
  BOOLEAN,
  CsrMatrix,
  checkOptions,
  describe,
  dot,
  LIST,
  type Matrix,
  type MatrixLike,
  NON_NEGATIVE,
  numberRule,
  oneOf,
  POSITIVE,
  Random,
  range,
  SvmError,
  sum,
  toMatrix,
  toSampleWeights,
  WHOLE,
} from "@svm/linalg";
import { Field } from "@svm/linalg/internal";
import { Design, initialSgdState, SGD_RULES, SgdLearner, type SgdSettings, type SgdState } from "@svm/linear/internal";
import type { Label } from "@svm/metrics";
import { checkLabels, codesOf } from "@svm/metrics/internal";
import type { Report } from "@svm/model";
import { Classifier } from "@svm/model";
import { parseJson, positiveClass, readClasses, restCount, runtimeSource } from "@svm/model/internal";
import { linearState } from "./assemble.js";
import { withRealRates } from "./real-rates.js";
import { addBatch, type StreamStatistics, streamWarnings, widened } from "./stream-statistics.js";

/** All that a stream knows. */
export interface StreamState<L extends Label = Label> {
  readonly settings: SgdSettings & { readonly seed: number };
  readonly classes: readonly L[];
  readonly classWeights: Float64Array;
  readonly zeroBased: boolean | null;
  /** The first batch's mean, with a 0 for each column that came later. */
  readonly origin: Float64Array;
  readonly learners: readonly SgdState[];
  readonly watch: StreamStatistics;
  readonly seconds: number;
}

const FORMAT = "svm-stream";
/** A stream cannot know which columns will be used, so it keeps a weight for each. */
const MAX_WEIGHTS = 2 ** 25;

/** SGD over batches of rows, of which it keeps none. Unlike an estimator or a model, it changes with each `update`. */
export class SgdStream<L extends Label = Label> {
  #state: StreamState<L>;

  constructor(state: StreamState<L>) {
    this.#state = state;
  }

  /** The rows learnt from so far. */
  get rows(): number {
    return sum(this.#state.watch.classCounts);
  }

  /** Learns from one batch, in a shuffled order. A batch that is refused changes nothing. */
  update(X: MatrixLike, y: ArrayLike<L>, options: { readonly sampleWeight?: ArrayLike<number> } = {}): this {
    const started = performance.now();
    const state = this.#state;
    const { settings, classes } = state;
    const { sampleWeight } = checkOptions("update", options, { sampleWeight: LIST });
    const rows = this.#checkRows(X);
    checkLabels(y, rows.rows);
    const codes = codesOf(y, classes);
    const unknownRow = codes.indexOf(-1);
    if (unknownRow >= 0) {
      throw new SvmError(
        "INVALID_DATA",
        `y, row ${unknownRow}: ${describe(y[unknownRow])} is not among the stream's classes. List every class when you create the stream.`,
      );
    }
    const weights = toSampleWeights(sampleWeight, rows.rows).map(
      (weight, row) => weight * state.classWeights[codes[row]],
    );

    const counted = range(rows.rows).filter((row) => weights[row] > 0);
    if (counted.length === 0) return this;

    const seen = this.rows;
    const origin = seen > 0 ? widened(state.origin, Math.max(state.origin.length, rows.cols)) : centreOf(rows, weights);
    const design = new Design(rows, origin, weights);
    const order = new Random((settings.seed % 2 ** 20) * 2 ** 32 + (seen % 2 ** 32)).shuffle(counted.slice());
    const fresh = initialSgdState(design);
    const learners = Array.from({ length: restCount(classes.length) }, (_, index) => {
      const before = state.learners[index] ?? fresh;
      const rowNorm = (before.rowNorm * seen + fresh.rowNorm * counted.length) / (seen + counted.length);
      const learner = new SgdLearner(settings, design.mean, { ...before, rowNorm });
      const positive = positiveClass(index, classes.length);
      learner.learn({ design, targets: weights.map((_, row) => (codes[row] === positive ? 1 : -1)), weights }, order);
      // Refuses weights that have overflowed.
      learner.estimate();
      return learner.state();
    });
    const watch = addBatch(state.watch, rows, counted, codes, origin);
    this.#state = { ...state, origin, learners, watch, seconds: state.seconds + (performance.now() - started) / 1000 };
    return this;
  }

  /** The model so far. The stream can go on afterwards. */
  model(): Classifier<L> {
    const { settings, classes, origin, learners, zeroBased, seconds } = this.#state;
    if (this.rows === 0)
      throw new SvmError("NOT_AVAILABLE", "The stream has no model yet. Give it a batch with update.");
    const nothingKnown = { primalObjective: null, dualObjective: null, dualityGap: null, warnings: [] };
    const machines = learners.map((saved) => {
      const { weights, intercept } = new SgdLearner(settings, origin, saved).estimate();
      const report: Report = {
        converged: false,
        stopReason: "endOfData",
        solver: "sgd",
        iterations: saved.seen,
        ...nothingKnown,
        seconds,
      };
      return { weights, intercept: intercept - dot(weights, origin), sigmoid: sigmoidOf(settings.loss), report };
    });
    const state = linearState(machines, {
      columns: origin.length,
      trainingRows: 0,
      rowWeights: null,
      zeroBased,
      seconds,
      solvedColumns: range(origin.length),
      objective: { loss: settings.loss, intercept: "free" },
      C: 1 / (settings.lambda * this.rows),
      epsilon: 0,
      warnings: streamWarnings(this.#state.watch, origin, classes),
    });
    const counts = Array.from(this.#state.watch.classCounts);
    const weighted = counts.map((count, code) => count * this.#state.classWeights[code]);
    return new Classifier(
      withRealRates({ ...state, kind: "classifier", classes }, counts, weighted),
      runtimeSource({ threads: 1 }),
    );
  }

  /** What `JSON.stringify` writes, and `resumeStream` reads. */
  toJSON(): Record<string, unknown> {
    const plain = (_key: string, value: unknown): unknown =>
      value instanceof Float64Array ? Array.from(value) : value === Infinity ? "Infinity" : value;
    return JSON.parse(JSON.stringify({ format: FORMAT, version: 1, ...this.#state }, plain));
  }

  #checkRows(X: MatrixLike): Matrix {
    const { origin, classes } = this.#state;
    // A batch of sparse rows may happen to store nothing.
    const given = toMatrix(X);
    const rows = toTrainingMatrix(
      given instanceof CsrMatrix && given.cols === 0 ? new CsrMatrix(given.rows, 1, given.indptr, [], []) : given,
    );
    if (rows.cols * restCount(classes.length) > MAX_WEIGHTS) {
      const found = `A stream keeps at most ${MAX_WEIGHTS} weights, and this batch has ${rows.cols} columns`;
      throw new SvmError("TOO_LARGE", `${found}. Hash into fewer columns, or fit in memory.`);
    }
    return this.rows === 0 || rows instanceof CsrMatrix ? rows : toFittedWidth(rows, origin.length);
  }
}

function centreOf(X: Matrix, weights: Float64Array): Float64Array {
  const { columns, mean, offset } = new Design(X, true, weights);
  const centre = new Float64Array(X.cols);
  for (const [position, column] of columns.entries()) centre[column] = mean[position] + offset[position];
  return centre;
}

/** The logistic loss makes f the log-odds. */
export function sigmoidOf(loss: SgdSettings["loss"]): { slope: number; offset: number } | null {
  return loss === "log" ? { slope: 1, offset: 0 } : null;
}

/** Restores a stream from `JSON.stringify(stream)`. It continues exactly as if it had never stopped. */
export function resumeStream<L extends Label = Label>(saved: string | object): SgdStream<L> {
  const root = new Field(typeof saved === "string" ? parseJson(saved) : saved, "stream");
  root.get("format").as(oneOf(FORMAT));
  root.get("version").as(numberRule("1, the version that this release reads", (version) => version === 1));
  const classes = readClasses(root.get("classes")) as L[];
  const origin = root.get("origin").numbers();
  const watch = root.get("watch");
  const classCounts = watch.get("classCounts").numbers(classes.length);
  const [stored, sums, squares] = ["stored", "sums", "squares"].map((name) => watch.get(name).numbers(origin.length));
  const [run, longestRun, lastCode] = ["run", "longestRun", "lastCode"].map((name) =>
    watch.get(name).as<number>(NON_NEGATIVE),
  );
  const given = root.get("settings");
  const batchSize = given.get("batchSize");
  const readLearner = (field: Field): SgdState => {
    const [seen, rowNorm, mass, together, apart] = ["seen", "rowNorm", "mass", "together", "apart"].map((name) =>
      field.get(name).as<number>(NON_NEGATIVE),
    );
    const [weights, meanWeights] = ["weights", "meanWeights"].map((name) => field.get(name).numbers(origin.length));
    return {
      seen,
      rowNorm,
      weights,
      intercept: field.get("intercept").number(),
      meanWeights,
      meanIntercept: field.get("meanIntercept").number(),
      mass,
      together,
      apart,
    };
  };
  return new SgdStream({
    settings: {
      lambda: given.get("lambda").as(POSITIVE),
      loss: given.get("loss").as(SGD_RULES.loss),
      batchSize: batchSize.value === "Infinity" ? Infinity : batchSize.as(SGD_RULES.batchSize),
      schedule: given.get("schedule").as(SGD_RULES.schedule),
      average: given.get("average").as(BOOLEAN),
      seed: given.get("seed").as(WHOLE),
    },
    classes,
    classWeights: root.get("classWeights").numbers(classes.length),
    zeroBased: root.get("zeroBased").orNull(BOOLEAN),
    origin,
    learners: root
      .get("learners")
      .items(sum(classCounts) > 0 ? restCount(classes.length) : 0)
      .map(readLearner),
    watch: { classCounts, stored, sums, squares, run, longestRun, lastCode },
    seconds: root.get("seconds").number(),
  });
}
