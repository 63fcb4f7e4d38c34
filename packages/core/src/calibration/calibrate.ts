import { gather, largestMagnitude, Random, range } from "@svm/linalg";
import { fitSigmoid, type Sigmoid, type SignedRows } from "./sigmoid.js";

export interface Calibration {
  readonly sigmoid: Sigmoid;
  /** What the sigmoid was fitted to. Anything but "held-out" earns a warning. */
  readonly basis: "held-out" | "unfinished" | "training" | "no-signal";
}

/** A fit on some of the rows, with its decision for every row. */
export interface FoldResult {
  readonly decisions: Float64Array;
  readonly isFinished: boolean;
}

/** The folds are fitted with `weights`, and the sigmoid with `observed` if that is given. */
interface CalibrationRows extends SignedRows {
  readonly observed?: Float64Array;
}

export function withObserved(
  sample: SignedRows,
  members: Int32Array,
  byRow: Float64Array | undefined,
): CalibrationRows {
  return byRow ? { ...sample, observed: gather(byRow, members) } : sample;
}

const FOLDS = 5;
/** With fewer rows than this in a class, held-out decisions can run backwards by chance. */
const RELIABLE_ROWS = 20;

/** Stratified folds, whose held-out decisions are collected as they are fitted. There are none if a class is too small. */
export class CalibrationFolds {
  readonly #sample: SignedRows;
  readonly #folds: Uint8Array;
  readonly #decisions: Float64Array;
  readonly #count: number;
  #done = 0;
  #isFinished = true;

  constructor(sample: SignedRows, seed: number) {
    const [byClass, random] = [rowsBySign(sample), new Random(seed)];
    this.#sample = sample;
    this.#folds = new Uint8Array(sample.targets.length);
    this.#decisions = new Float64Array(sample.targets.length);
    this.#count = byClass.every((rows) => rows.length >= FOLDS) ? FOLDS : 0;
    let dealt = 0;
    for (const rows of byClass) for (const k of random.shuffle(rows)) this.#folds[k] = dealt++ % FOLDS;
  }

  /** Each fold's weights, which are 0 for its held-out rows. Call `add` with its fit, or stop if there is none. */
  *weights(): Generator<Float64Array> {
    for (let fold = 0; fold < this.#count; fold++)
      yield this.#sample.weights.map((weight, k) => (this.#folds[k] === fold ? 0 : weight));
  }

  add({ decisions, isFinished }: FoldResult): void {
    for (let k = 0; k < decisions.length; k++) if (this.#folds[k] === this.#done) this.#decisions[k] = decisions[k];
    this.#isFinished &&= isFinished;
    this.#done++;
  }

  /** Each row's decision from the fit that had not seen it, once every fold is in. */
  get heldOut(): FoldResult | undefined {
    return this.#done === FOLDS ? { decisions: this.#decisions, isFinished: this.#isFinished } : undefined;
  }
}

function rowsBySign({ targets }: SignedRows): Int32Array[] {
  return [-1, 1].map((sign) => range(targets.length).filter((k) => targets[k] === sign));
}

/** Fits a sigmoid to decisions on held-out rows. Its slope is always positive, so it never inverts the machine. */
export function calibrate(
  given: CalibrationRows,
  decisions: Float64Array,
  { heldOut }: CalibrationFolds,
  classes: number = 2,
): Calibration {
  const sample = { targets: given.targets, weights: given.observed ?? given.weights };
  const byClass = rowsBySign(sample);
  const fewest = Math.min(...byClass.map((rows) => rows.length));
  // Coupling adds up a class's doubts against all the others. With few rows they would swamp it, unless they are shared.
  const doubt = fewest < RELIABLE_ROWS ? 1 / (classes - 1) : 1;
  if (heldOut) {
    const sigmoid = fitSigmoid(heldOut.decisions, sample, doubt);
    // At its observed share, a rare class may rightly never be the more probable one.
    const { slope, offset } = given.observed ? fitSigmoid(heldOut.decisions, given, doubt) : sigmoid;
    const losesAClass = byClass.some((rows, side) =>
      rows.every((k) => slope * decisions[k] + offset > 0 === (side === 0)),
    );
    const isTrusted = sigmoid.slope > 0 && !(fewest < RELIABLE_ROWS && losesAClass);
    if (isTrusted) return { sigmoid, basis: heldOut.isFinished ? "held-out" : "unfinished" };
  }
  if (fewest < RELIABLE_ROWS) {
    const sigmoid = fitSigmoid(decisions, sample, doubt);
    if (sigmoid.slope > 0) return { sigmoid, basis: "training" };
  }
  // Each class gets its share of the rows, with just enough slope to keep the machine's order.
  const { offset } = fitSigmoid(
    decisions.map(() => 0),
    sample,
  );
  return { sigmoid: { slope: 1e-3 / Math.max(largestMagnitude(decisions), 1), offset }, basis: "no-signal" };
}
