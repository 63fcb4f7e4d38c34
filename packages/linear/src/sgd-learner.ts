// Stochastic subgradient descent on  ½λ‖w‖² + mean of loss(w·x + b, y).  A step shrinks w and moves it along the rows
// whose loss is not zero. To keep its cost in proportion to their stored values, nothing else is touched:
//
//     w = scale · v                                     shrinking changes only `scale`
//     the sum of past w = scaleSum · v − correction     a change δ in v adds scaleSum · δ to `correction`
//
// One row's step never goes further than would bring its loss to zero (Polyak's rule), so no step size can diverge.
// A batch's step is divided by how strongly its rows' gradients are aligned.

import { dot, SvmError } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import { CentredVector, type Design } from "./design.js";
import { type Loss, lossOf } from "./losses.js";
import { type Schedule, stepSize } from "./schedules.js";

export interface SgdSettings {
  readonly lambda: number;
  readonly loss: "hinge" | "squaredHinge" | "log";
  readonly batchSize: number;
  readonly schedule: Schedule;
  readonly average: boolean;
}

export interface SgdRows {
  readonly design: Design;
  /** ±1 */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** All that a learner knows, as plain numbers. Its vectors are for centred rows. */
export interface SgdState {
  /** The rows seen, and the squared norm of a typical one. */
  readonly seen: number;
  readonly rowNorm: number;
  readonly weights: ArrayLike<number>;
  readonly intercept: number;
  /** The averages, and the total weight of the iterates in them. */
  readonly meanWeights: ArrayLike<number>;
  readonly meanIntercept: number;
  readonly mass: number;
  /** Summed over the batches: the squared norm of a batch's gradient, and the sum of those of its rows' gradients. */
  readonly together: number;
  readonly apart: number;
}

/** The intercept is a feature whose square is this share of a typical row's squared norm. */
const INTERCEPT_SHARE = 0.05;
/** Its step after t rows is at least this over √t. */
const INTERCEPT_STEP = 0.3;
/** Below this, `scale` is folded into the vector, before the correction loses digits. */
const SMALL_SCALE = 1e-4;
const MAX_LOOP_CALLS = 10;
/** Laying out a call costs as much as this many steps gain by it. */
const MIN_LOOP_ROWS = 400;

// Numeric fields start as NaN, not undefined or 0, so that V8 keeps them as plain doubles from the first step.
export class SgdLearner {
  readonly #settings: SgdSettings;
  readonly #loss: Loss;
  readonly #rowNorm: number = Number.NaN;
  readonly #mean: Float64Array;
  #v: CentredVector;
  #correction: CentredVector;
  readonly #direction: CentredVector;
  #scale = Number.NaN;
  #scaleSum = Number.NaN;
  #intercept = Number.NaN;
  #interceptSum = Number.NaN;
  #mass = Number.NaN;
  #seen = Number.NaN;
  #together = Number.NaN;
  #apart = Number.NaN;
  #gradients = new Float64Array(1);

  /** `mean` is that of every design that it will be given. */
  constructor(settings: SgdSettings, mean: Float64Array, state: SgdState) {
    [this.#scale, this.#scaleSum] = [1, 0];
    this.#settings = settings;
    this.#loss = lossOf(settings.loss);
    this.#mean = mean;
    this.#rowNorm = state.rowNorm;
    this.#seen = state.seen;
    this.#together = state.together;
    this.#apart = state.apart;
    this.#intercept = state.intercept;
    this.#interceptSum = state.meanIntercept * state.mass;
    this.#mass = state.mass;
    this.#v = this.#vectorFrom(state.weights, 1);
    this.#correction = this.#vectorFrom(state.meanWeights, -state.mass);
    this.#direction = new CentredVector(settings.batchSize > 1 ? mean.length : 0);
  }

  /** Learns from `order`'s rows. Each row's −weight × slope is added, times `epochWeight`, to `dualSums`. */
  learn(
    rows: SgdRows,
    order: Int32Array,
    dualSums: Float64Array = new Float64Array(rows.design.rows),
    epochWeight: number = 0,
  ): void {
    let done = 0;
    if (rows.design.loops.learn && this.#settings.batchSize === 1 && order.length >= MIN_LOOP_ROWS) {
      // In WebAssembly each call copies the arrays. A scale that keeps getting small would make that the larger cost.
      for (let calls = 0; done < order.length && calls < MAX_LOOP_CALLS; calls++)
        done += this.#learnInBulk(rows, order.subarray(done), dualSums, epochWeight);
    }
    const size = Math.min(this.#settings.batchSize, order.length);
    if (this.#gradients.length < size) this.#gradients = new Float64Array(size);
    for (let start = done; start < order.length; start += size)
      this.#step(rows, order, start, Math.min(size, order.length - start), dualSums, epochWeight);
  }

  #step(
    { design, targets, weights }: SgdRows,
    order: Int32Array,
    start: number,
    count: number,
    dualSums: Float64Array,
    epochWeight: number,
  ): void {
    const { lambda, batchSize, schedule } = this.#settings;
    const loss = this.#loss;
    const gradients = this.#gradients;
    const first = 1 / (this.#rowNorm + 2 * lambda);
    let planned = stepSize(schedule, first, lambda, this.#seen);
    // λ gives b no curvature, so its step must not fall as fast as w's.
    const interceptNorm = Math.max(
      INTERCEPT_SHARE * this.#rowNorm,
      INTERCEPT_STEP / (planned * Math.sqrt(this.#seen + count)),
    );
    let paid = 0;
    let gradientSum = 0;
    let apart = 0;
    for (let k = 0; k < count; k++) {
      const row = order[start + k];
      const f = this.#scale * this.#v.at(design, row) + this.#intercept;
      gradients[k] = -weights[row] * loss.slope(f, targets[row]);
      if (gradients[k] === 0) continue;
      paid += weights[row] * loss.value(f, targets[row]);
      gradientSum += gradients[k];
      apart += gradients[k] * gradients[k] * (design.norms[row] + interceptNorm);
    }

    if (batchSize > 1) {
      const together = this.#directionNorm(design, order, start, count) + interceptNorm * gradientSum * gradientSum;
      this.#together += together;
      this.#apart += apart;
      if (this.#together > this.#apart) planned = Math.min(planned, (first * this.#apart) / this.#together);
      // Only a loss whose slope has no bound can diverge.
      if (loss.bound === Infinity && together > 0) planned = Math.min(planned, (2 * paid) / together);
    }
    this.#scale /= 1 + planned * lambda * count;
    if (apart > 0) {
      const step = batchSize > 1 ? planned : Math.min(planned, paid / apart);
      for (let k = 0; k < count; k++) {
        if (gradients[k] === 0) continue;
        const row = order[start + k];
        const change = (step * gradients[k]) / this.#scale;
        this.#v.add(design, row, change);
        this.#correction.add(design, row, this.#scaleSum * change);
        dualSums[row] += (epochWeight * gradients[k] * step) / planned;
      }
      this.#intercept += step * interceptNorm * gradientSum;
    }

    // Later iterates count for more, so the early ones fade from the average.
    this.#seen += count;
    const share = count * (this.#seen + 0.5) * this.#seen * this.#seen;
    this.#scaleSum += share * this.#scale;
    this.#interceptSum += share * this.#intercept;
    this.#mass += share;
    if (this.#scale < SMALL_SCALE) this.#fold();
  }

  /** `step` for each row, by the back end, until the scale is next folded. Returns how many rows that was. */
  #learnInBulk(rows: SgdRows, order: Int32Array, dualSums: Float64Array, epochWeight: number): number {
    const { lambda, loss, schedule } = this.#settings;
    const [v, correction] = [this.#v, this.#correction];
    const { loops, norms, meanDots, meanNorm } = rows.design;
    const s = {
      scale: this.#scale,
      scaleSum: this.#scaleSum,
      intercept: this.#intercept,
      interceptSum: this.#interceptSum,
      mass: this.#mass,
      seen: this.#seen,
      total: v.total,
      alongMean: v.alongMean,
      correctionTotal: correction.total,
      correctionAlongMean: correction.alongMean,
      lambda,
      rowNorm: this.#rowNorm,
      meanNorm,
      epochWeight,
      interceptShare: INTERCEPT_SHARE,
      interceptStep: INTERCEPT_STEP,
      smallScale: SMALL_SCALE,
      loss: ["hinge", "squaredHinge", "log"].indexOf(loss),
      schedule: ["inverse", "inverseSqrt", "constant"].indexOf(schedule),
    };
    const done = loops.learn?.(
      s,
      { targets: rows.targets, weights: rows.weights, v: v.sum, correction: correction.sum, dualSums, norms, meanDots },
      order,
    );
    [this.#scale, this.#scaleSum, this.#intercept, this.#interceptSum] = [
      s.scale,
      s.scaleSum,
      s.intercept,
      s.interceptSum,
    ];
    [this.#mass, this.#seen, v.total, v.alongMean] = [s.mass, s.seen, s.total, s.alongMean];
    [correction.total, correction.alongMean] = [s.correctionTotal, s.correctionAlongMean];
    if (this.#scale < SMALL_SCALE) this.#fold();
    return done ?? 0;
  }

  /** The model so far, for centred rows: the average of the iterates, unless that is switched off. */
  estimate(): { weights: Float64Array; intercept: number } {
    const isAveraged = this.#settings.average && this.#mass > 0;
    const weights = isAveraged ? this.#averaged() : this.#current();
    const intercept = isAveraged ? this.#interceptSum / this.#mass : this.#intercept;
    if (Number.isFinite(dot(weights, weights) + intercept)) return { weights, intercept };
    throw new SvmError("NUMERIC_OVERFLOW", "The weights overflowed float64.", [SCALE_FEATURES, LOWER_C]);
  }

  state(): SgdState {
    return {
      seen: this.#seen,
      rowNorm: this.#rowNorm,
      weights: this.#current(),
      intercept: this.#intercept,
      meanWeights: this.#averaged(),
      meanIntercept: this.#interceptSum / (this.#mass || 1),
      mass: this.#mass,
      together: this.#together,
      apart: this.#apart,
    };
  }

  #current(): Float64Array {
    return this.#v.toArray(this.#mean).map((value) => this.#scale * value);
  }

  #averaged(): Float64Array {
    const correction = this.#correction.toArray(this.#mean);
    return this.#v.toArray(this.#mean).map((value, j) => (this.#scaleSum * value - correction[j]) / (this.#mass || 1));
  }

  #fold(): void {
    [this.#v, this.#correction] = [
      this.#vectorFrom(this.#current(), 1),
      this.#vectorFrom(this.#averaged(), -this.#mass),
    ];
    [this.#scale, this.#scaleSum] = [1, 0];
  }

  #vectorFrom(values: ArrayLike<number>, factor: number): CentredVector {
    const vector = new CentredVector(this.#mean.length);
    for (let j = 0; j < values.length; j++) vector.sum[j] = factor * values[j];
    vector.alongMean = dot(vector.sum, this.#mean);
    return vector;
  }

  /** ‖Σ gradientₖ(xₖ − mean)‖², leaving the scratch vector at zero. */
  #directionNorm(design: Design, order: Int32Array, start: number, count: number): number {
    const direction = this.#direction;
    const gradients = this.#gradients;
    let norm = 0;
    for (let k = 0; k < count; k++) if (gradients[k] !== 0) direction.add(design, order[start + k], gradients[k]);
    for (let k = 0; k < count; k++)
      if (gradients[k] !== 0) norm += gradients[k] * direction.at(design, order[start + k]);
    for (let k = 0; k < count; k++) if (gradients[k] !== 0) direction.add(design, order[start + k], -gradients[k]);
    return Math.max(norm, 0);
  }
}

export function initialSgdState({ typicalNorm: rowNorm }: Design): SgdState {
  return {
    seen: 0,
    rowNorm,
    weights: [],
    intercept: 0,
    meanWeights: [],
    meanIntercept: 0,
    mass: 0,
    together: 0,
    apart: 0,
  };
}
