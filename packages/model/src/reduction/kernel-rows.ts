// A kernel between one row and all the moving vectors, and its derivative by the chain rule.

import type { Kernel } from "@svm/kernels";
import { applyCurve, type PairFunction, pairFunctionOf, type TransformedRows } from "@svm/kernels/internal";
import type { Centres } from "./centres.js";

export interface KernelRows {
  /** K(row, vector j) for each j. The next call overwrites it. */
  values(rows: TransformedRows, row: number): Float64Array;
  /** For the row that `values` last took: adds the gradient of Σⱼ slopes[j] × K(row, vector j) in the vectors' entries. */
  addGradient(rows: TransformedRows, row: number, slopes: Float64Array, out: Float64Array): void;
  /** Adds what `addGradient` has put off. */
  finishGradient(out: Float64Array): void;
}

export function kernelRows(kernel: Kernel, centres: Centres): KernelRows {
  if (!("kernels" in kernel)) return builtInRows(pairFunctionOf(kernel), centres);
  const parts = kernel.kernels.map((part) => kernelRows(part, centres));
  const total = new Float64Array(centres.count);
  const inner = new Float64Array(centres.count);
  let each: Float64Array[] = [];
  /** The kernel's derivative in the value of part k. */
  const factor = (k: number, j: number): number =>
    kernel.type === "sum"
      ? (kernel.weights?.[k] ?? 1)
      : each.reduce((product, values, other) => (other === k ? product : product * values[j]), 1);
  return {
    values(rows, row): Float64Array {
      each = parts.map((part) => part.values(rows, row));
      total.fill(0);
      for (let k = 0; k < (kernel.type === "sum" ? parts.length : 1); k++)
        for (let j = 0; j < total.length; j++) total[j] += factor(k, j) * each[k][j];
      return total;
    },
    addGradient(rows, row, slopes, out): void {
      for (const [k, part] of parts.entries()) {
        for (let j = 0; j < inner.length; j++) inner[j] = slopes[j] * factor(k, j);
        part.addGradient(rows, row, inner, out);
      }
    },
    finishGradient(out): void {
      for (const part of parts) part.finishGradient(out);
    },
  };
}

function builtInRows(pair: PairFunction, centres: Centres): KernelRows {
  const [measures, values, inner, pending] = Array.from({ length: 4 }, () => new Float64Array(centres.count));
  return {
    values(rows, row): Float64Array {
      centres.measure(pair.measure, rows, row, measures);
      for (let j = 0; j < values.length; j++) values[j] = applyCurve(pair, measures[j]);
      return values;
    },
    addGradient(rows, row, slopes, out): void {
      for (let j = 0; j < values.length; j++) {
        inner[j] = slopes[j] * curveSlope(pair, measures[j], values[j]);
        pending[j] += inner[j];
      }
      centres.addGradient(pair.measure, rows, row, inner, out);
    },
    finishGradient(out): void {
      centres.addNormGradient(pair.measure, pending, out);
      pending.fill(0);
    },
  };
}

/** The derivative of the curve at m, where it has this value. */
function curveSlope({ curve, scale, offset, degree }: PairFunction, m: number, value: number): number {
  switch (curve) {
    case "power":
      return degree && degree * scale * (scale * m + offset) ** (degree - 1);
    case "tanh":
      return scale * (1 - value * value);
    case "exp":
      return -scale * value;
    case "expOfRoot":
      // The kernel has a cusp where the two rows meet.
      return scale * Math.sqrt(m) > 1e-6 ? (-scale * value) / (2 * Math.sqrt(m)) : 0;
  }
}
