// Rosenblatt's perceptron: add each misclassified row to w. If a hyperplane separates the classes it finds one, but it stops
// at the first, however narrow its margin.

import { Random, range } from "@svm/linalg";
import { CentredVector, type Design } from "./design.js";
import { type LinearLimits, type LinearStop, limitReached } from "./problem.js";

/** The hyperplane that the perceptron ended with, and why it ended. */
export interface PerceptronSolution {
  readonly weights: Float64Array;
  readonly intercept: number;
  readonly epochs: number;
  /** In the last epoch. */
  readonly mistakes: number;
  readonly stopReason: LinearStop;
}

/** What `onProgress` is told after each pass of the perceptron. */
export interface PerceptronProgress {
  readonly epoch: number;
  readonly mistakes: number;
}

export interface PerceptronLimits extends Pick<LinearLimits, "maxEpochs" | "deadline" | "seed"> {
  readonly onProgress?: (progress: PerceptronProgress) => void;
}

/** A hundred passes, or more for small data. */
export function perceptronEpochs(rows: number): number {
  return Math.max(100, Math.ceil(1e6 / (rows + 100)));
}

/** On data that it cannot separate the last w is arbitrary, so it then gives the average over its run. */
export function trainPerceptron(
  design: Design,
  targets: Float64Array,
  weights: Float64Array,
  limits: PerceptronLimits,
): PerceptronSolution {
  const order = range(design.rows).filter((row) => weights[row] > 0);
  const random = new Random(limits.seed);
  // The intercept moves as fast as the rows are long, so their units don't matter.
  const interceptNorm = design.typicalNorm || 1;
  const w = new CentredVector(design.width);
  // The sum of each change times its step number. The average of the iterates is w − this / steps.
  const dated = new CentredVector(design.width);
  for (let epochs = 1, steps = 0; ; epochs++) {
    let mistakes = 0;
    for (const row of random.shuffle(order)) {
      if (targets[row] * (w.at(design, row) + interceptNorm * w.total) <= 1e-9 * interceptNorm * weights[row]) {
        w.add(design, row, weights[row] * targets[row]);
        dated.add(design, row, steps * weights[row] * targets[row]);
        mistakes++;
      }
      steps++;
    }
    limits.onProgress?.({ epoch: epochs, mistakes });
    const limit = limitReached(epochs, limits);
    if (mistakes > 0 && !limit) continue;
    const share = mistakes > 0 ? 1 / steps : 0;
    const past = dated.toArray(design.mean);
    const result = w.toArray(design.mean).map((value, j) => value - share * past[j]);
    const intercept = design.uncentre(result, interceptNorm * (w.total - share * dated.total));
    return { weights: result, intercept, epochs, mistakes, stopReason: limit && mistakes > 0 ? limit : "converged" };
  }
}
