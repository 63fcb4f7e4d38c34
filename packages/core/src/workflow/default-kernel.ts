// When `trainModel` chooses a table's kernel, and which it takes without a search.

import type { TableColumn } from "@svm/features";
import { sum } from "@svm/linalg";
import type { Schema } from "@svm/table";
import type { GridPoint } from "../selection/grid.js";
import type { TrainOptions } from "./options.js";

const KERNEL_OPTIONS = ["kernel", "gamma", "degree", "coef0"];

/** About how far apart two rows lie in one column that is encoded by ranks, as Σ|d|. A vector's is for each √entries. */
const DISTANCES = { number: 1.1, time: 1.1, date: 2, category: 0.6, text: 5, vector: 1.1 };

/** Whether the user has left the kernel and the encoding open. Vectors and text alone are best left as they are. */
export function isKernelOpen({ columns }: Schema, given: TrainOptions): boolean {
  const { options = {}, search, scale = "rank", scaleTarget = true, weights, trend, contrasts } = given;
  const isGiven =
    KERNEL_OPTIONS.some((name) => options[name] !== undefined) ||
    options.C === Infinity ||
    Object.keys(search?.grid ?? {}).length > 0 ||
    (weights ?? trend ?? contrasts) !== undefined;
  const hasScalars = columns.some(({ type }) => type !== undefined && type !== "text" && type !== "vector");
  return !isGiven && scale === "rank" && scaleTarget && hasScalars;
}

/** The Laplacian kernel, about as wide as two rows lie apart. C and ε are the middle of what searches chose on 17 tables. */
export function defaultKernel({ columns }: Schema, fitted: readonly TableColumn[], isRegression: boolean): GridPoint {
  const entries = new Map(fitted.map((column) => [column.name, column.type === "vector" ? column.fill.length : 1]));
  const distances = columns.map(({ name, type }) => (type ? DISTANCES[type] * Math.sqrt(entries.get(name) ?? 1) : 0));
  const gamma = Number((1 / sum(distances)).toPrecision(3));
  return { kernel: "laplacian", gamma, C: 2, ...(isRegression && { epsilon: 0.05 }) };
}
