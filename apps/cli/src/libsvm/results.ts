// The figures in LIBSVM's result lines, which scripts such as its grid.py read.

import { formatGeneral } from "@svm/core";
import { dot, sum } from "@svm/linalg";
import { print } from "../terminal/print.js";

export function printLines(...lines: string[]): void {
  print(lines.map((line) => `${line}\n`).join(""));
}

export function countCorrect(predicted: readonly number[], y: readonly number[]): number {
  return predicted.filter((label, row) => label === y[row]).length;
}

export function regressionLines(predicted: readonly number[], y: readonly number[]): string[] {
  const errors = predicted.map((value, row) => value - y[row]);
  const p = centred(predicted);
  const t = centred(y);
  return [
    `Mean squared error = ${formatGeneral(dot(errors, errors) / y.length)}`,
    `Squared correlation coefficient = ${formatGeneral(dot(p, t) ** 2 / (dot(p, p) * dot(t, t)))}`,
  ];
}

/** Measured from the first value before the mean, so that a constant list becomes exact zeros. */
function centred(values: readonly number[]): number[] {
  const offsets = values.map((value) => value - values[0]);
  const mean = sum(offsets) / values.length;
  return offsets.map((offset) => offset - mean);
}

export function laplaceLines(scale: number): string[] {
  return [
    "Prob. model for test data: target value = predicted value + z,",
    `z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=${formatGeneral(scale)}`,
  ];
}
