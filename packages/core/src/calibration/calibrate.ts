import { gather, largestMagnitude, Random, range } from "@svm/linalg";
import { fitSigmoid, type Sigmoid, type SignedRows } from "./sigmoid.js";

export interface Calibration {
  readonly sigmoid: Sigmoid;
  /** What the sigmoid was fitted to. Anything but "held-out" earns a warning. */
  readonly basis: "held-out" | "unfinished" | "training" | "no-signal";
}

interface FoldResult {
  readonly decisions: Float64Array;
  readonly isFinished: boolean;
}

/** Fits with these weights, which are 0 for the held-out rows, and decides every row. `undefined` if there is no such fit. */
export type FoldFitter = (weights: Float64Array) => FoldResult | undefined;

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

/** Fits a sigmoid to decisions on held-out rows. Its slope is always positive, so it never inverts the machine. */
export function calibrate(
  given: CalibrationRows,
  decisions: Float64Array,
  seed: number,
  fitFold: FoldFitter,
  classes: number = 2,
): Calibration {
  const sample = { targets: given.targets, weights: given.observed ?? given.weights };
  const byClass = [-1, 1].map((sign) => range(sample.targets.length).filter((k) => sample.targets[k] === sign));
  const fewest = Math.min(...byClass.map((rows) => rows.length));
  // Coupling adds up a class's doubts against all the others. With few rows they would swamp it, unless they are shared.
  const doubt = fewest < RELIABLE_ROWS ? 1 / (classes - 1) : 1;
  const heldOut = fewest >= FOLDS ? crossValidate(given, byClass, seed, fitFold) : undefined;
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

/** Stratified folds. */
function crossValidate(
  sample: SignedRows,
  byClass: readonly Int32Array[],
  seed: number,
  fitFold: FoldFitter,
): FoldResult | undefined {
  const random = new Random(seed);
  const folds = new Uint8Array(sample.targets.length);
  let dealt = 0;
  for (const rows of byClass) for (const k of random.shuffle(rows.slice())) folds[k] = dealt++ % FOLDS;
  const decisions = new Float64Array(folds.length);
  let isFinished = true;
  for (let fold = 0; fold < FOLDS; fold++) {
    const fitted = fitFold(sample.weights.map((weight, k) => (folds[k] === fold ? 0 : weight)));
    if (!fitted) return undefined;
    isFinished &&= fitted.isFinished;
    for (let k = 0; k < folds.length; k++) if (folds[k] === fold) decisions[k] = fitted.decisions[k];
  }
  return { decisions, isFinished };
}
