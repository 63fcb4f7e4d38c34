// Moves the vectors and their coefficients together, by Adam (Kingma and Ba, 2015) on small batches of the sample.

import type { TransformedRows } from "@svm/kernels/internal";
import { dot, type Random } from "@svm/linalg";
import type { Centres } from "./centres.js";
import type { Problem, ReducedMachine } from "./least-squares.js";
import type { Sample } from "./sample.js";

const BATCH_ROWS = 64;
/** The first step, as a share of a column's deviation and of a machine's usual coefficient. */
const VECTOR_RATE = 0.1;
const COEF_RATE = 0.01;
/** Multiplications for all the steps, unless their number is given: some ten seconds. */
const USUAL_WORK = 6e9;
/** A value is an outlier past this many times the geometric mean of its column's sizes. */
const OUTLYING = 10;
const FEWEST_STEPS = 200;
const MOST_STEPS = 4000;

class Adam {
  readonly gradient: Float64Array;
  readonly #values: Float64Array;
  readonly #sizes: Float64Array;
  readonly #mean: Float64Array;
  readonly #square: Float64Array;

  /** `sizes` has each value's step at a rate of 1. */
  constructor(values: Float64Array, sizes: Float64Array) {
    this.#values = values;
    this.#sizes = sizes;
    this.gradient = new Float64Array(values.length);
    this.#mean = new Float64Array(values.length);
    this.#square = new Float64Array(values.length);
  }

  step(rate: number, count: number): void {
    const gradient = this.gradient;
    const values = this.#values;
    const sizes = this.#sizes;
    const mean = this.#mean;
    const square = this.#square;
    const corrected = (rate * Math.sqrt(1 - 0.99 ** count)) / (1 - 0.9 ** count);
    for (let k = 0; k < values.length; k++) {
      mean[k] += 0.1 * (gradient[k] - mean[k]);
      square[k] += 0.01 * (gradient[k] * gradient[k] - square[k]);
      if (square[k] > 0) values[k] -= (corrected * sizes[k] * mean[k]) / Math.sqrt(square[k]);
    }
    gradient.fill(0);
  }
}

export function usualSteps(
  { sample, machinesOf }: Problem,
  centres: Centres,
  machines: readonly ReducedMachine[],
): number {
  const { indices, norms } = sample.rows;
  let products = 0;
  for (const column of indices) products += centres.starts[column + 1] - centres.starts[column];
  const coefs = machines.reduce((total, { coef }) => total + coef.length, 0);
  const perRow =
    (2 * products) / norms.length + 20 * centres.count + (3 * coefs * machinesOf[0].length) / machines.length;
  const perStep = BATCH_ROWS * perRow + 10 * (coefs + centres.values.length);
  return Math.min(Math.max(Math.round(USUAL_WORK / perStep), FEWEST_STEPS), MOST_STEPS);
}

/** Changes `centres`, and returns the machines that go with them. */
export function descend(
  { sample, machinesOf, kernel }: Problem,
  centres: Centres,
  start: readonly ReducedMachine[],
  steps: number,
  random: Random,
): ReducedMachine[] {
  const starts = [0];
  for (const { coef } of start) starts.push(starts[starts.length - 1] + coef.length);
  const [coefs, coefSizes] = [0, 1].map(() => new Float64Array(starts[start.length]));
  const machines = start.map((machine, index) => {
    coefs.set(machine.coef, starts[index]);
    coefSizes.fill(Math.sqrt(dot(machine.coef, machine.coef) / machine.coef.length), starts[index], starts[index + 1]);
    return { ...machine, coef: coefs.subarray(starts[index], starts[index + 1]) };
  });
  const ofCoefs = new Adam(coefs, coefSizes);
  const ofVectors = new Adam(centres.values, deviations(sample.rows, centres));
  const slopes = new Float64Array(centres.count);
  for (let step = 1; step <= steps; step++) {
    for (let k = 0; k < BATCH_ROWS; k++) {
      const row = random.integer(sample.targets.length);
      const values = kernel.values(sample.rows, row);
      const own = machinesOf[sample.groups[row]];
      slopes.fill(0);
      for (let place = 0; place < own.length; place++) {
        const machine = machines[own[place]];
        const slope = sample.weights[row] * (decisionOf(machine, values) - sample.targets[row][place]);
        addSlopes(machine, slope, values, slopes, ofCoefs.gradient, starts[own[place]]);
      }
      kernel.addGradient(sample.rows, row, slopes, ofVectors.gradient);
    }
    kernel.finishGradient(ofVectors.gradient);
    // The rate rises over the first twentieth of the steps, and then falls to 0.
    const rate = Math.min((20 * step) / steps, 1 - (step - 1) / steps);
    ofVectors.step(VECTOR_RATE * rate, step);
    ofCoefs.step(COEF_RATE * rate, step);
    centres.updateNorms();
  }
  return machines;
}

function decisionOf({ support, coef, intercept }: ReducedMachine, values: Float64Array): number {
  let decision = intercept;
  for (let k = 0; k < coef.length; k++) decision += coef[k] * values[support[k]];
  return decision;
}

/** From the loss's slope in a machine's decision, adds its slopes in the kernel values and in the coefficients. */
function addSlopes(
  { support, coef }: ReducedMachine,
  slope: number,
  values: Float64Array,
  ofValues: Float64Array,
  ofCoefs: Float64Array,
  first: number,
): void {
  for (let k = 0; k < coef.length; k++) {
    ofValues[support[k]] += slope * coef[k];
    ofCoefs[first + k] += slope * values[support[k]];
  }
}

/** For each entry of the vectors, the standard deviation of its column. Outliers are clipped, or one would set the step. */
function deviations({ cols, indices, values, norms }: TransformedRows, { starts }: Centres): Float64Array {
  const [logs, counts, means, squares] = Array.from({ length: 4 }, () => new Float64Array(cols));
  for (let at = 0; at < values.length; at++) {
    logs[indices[at]] += Math.log(Math.abs(values[at]));
    counts[indices[at]]++;
  }
  const limits = logs.map((total, column) => OUTLYING * Math.exp(total / counts[column]));
  for (let at = 0; at < values.length; at++) {
    const value = Math.min(Math.max(values[at], -limits[indices[at]]), limits[indices[at]]);
    means[indices[at]] += value / norms.length;
    squares[indices[at]] += value ** 2 / norms.length;
  }
  const sizes = new Float64Array(starts[cols]);
  for (let column = 0; column < cols; column++)
    sizes.fill(Math.sqrt(Math.max(squares[column] - means[column] ** 2, 0)), starts[column], starts[column + 1]);
  return sizes;
}

/** The weighted squared error of the machines' decisions. */
export function lossOn(sample: Sample, { machinesOf, kernel }: Problem, machines: readonly ReducedMachine[]): number {
  let loss = 0;
  for (const [row, targets] of sample.targets.entries()) {
    const values = kernel.values(sample.rows, row);
    for (const [place, machine] of machinesOf[sample.groups[row]].entries())
      loss += sample.weights[row] * (decisionOf(machines[machine], values) - targets[place]) ** 2;
  }
  return loss;
}
