// The compiled addon. The files cpp/*_calls.h read these arguments, and check every one.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FloatArray } from "@svm/linalg";
import { platformName } from "./platform.js";

/** A dense matrix has an empty `indptr` and `indices`. */
export type MatrixArguments = [
  rows: number,
  cols: number,
  values: Float64Array,
  indptr: Int32Array,
  indices: Int32Array,
];
export const NO_INDICES: Int32Array = new Int32Array(0);

type KernelArguments = [measure: number, curve: number, scale: number, offset: number, degree: number];
type PackArguments = [isDouble: number, method: number, columns: Int32Array, origin: Float64Array];
type BatchArrays = [
  problems: Int32Array,
  steps: Int32Array,
  costs: Float64Array,
  start: Float64Array,
  x: Float64Array,
  products: Float64Array,
  values: FloatArray,
];

/** The loss by its number, and each row's target and cost. */
export type TermArguments = [rows: number, loss: number, epsilon: number, targets: Float64Array, costs: Float64Array];
type RowArguments = [threads: number, ...MatrixArguments];
type OrderArguments = [...MatrixArguments, order: Int32Array];
type RowNumbers = [targets: Float64Array, costs: Float64Array, norms: Float64Array, meanDots: Float64Array];

interface LinearCalls {
  multiply(...given: [...RowArguments, listed: Int32Array, v: Float64Array, shift: number, out: Float64Array]): void;
  addRows(...given: [...RowArguments, listed: Int32Array, factors: Float64Array, v: Float64Array]): void;
  measure(
    ...given: [...RowArguments, mean: Float64Array, meanDots: Float64Array, norms: Float64Array, facts: Float64Array]
  ): void;
  gram(...given: [...RowArguments, weights: Float64Array, out: Float64Array]): void;
  totalLoss(...given: [threads: number, ...TermArguments, decisions: Float64Array]): number;
  totalGain(...given: [threads: number, ...TermArguments, beta: Float64Array]): number;
  totalSlope(...given: [threads: number, ...TermArguments, decisions: Float64Array, shift: number]): number;
  takeExcess(
    rows: number,
    costs: Float64Array,
    beta: Float64Array,
    excess: number,
    bound: number,
    changes: Float64Array,
  ): number;
  settle(
    ...given: [...TermArguments, beta: Float64Array, decisions: Float64Array, clear: number, isSettled: Int32Array]
  ): void;
  keepUnsettled(size: number, rows: Int32Array, isSettled: Int32Array, kept: Int32Array): number;
  shuffle(rows: Int32Array, seed: number, order: Int32Array): void;
  smooth(
    ...given: [threads: number, ...TermArguments, ...smoothing: Float64Array[], sigma: number, step: number]
  ): number;
  sweep(
    ...given: [
      ...OrderArguments,
      ...RowNumbers,
      beta: Float64Array,
      sum: Float64Array,
      isSettled: Int32Array,
      scalars: Float64Array,
    ]
  ): void;
  learn(...given: [...OrderArguments, ...RowNumbers, ...changed: Float64Array[], scalars: Float64Array]): number;
  stepColumns(...given: [...OrderArguments, ...state: Float64Array[], penalty: number]): number;
  addColumnTotals(...given: [...MatrixArguments, weights: Float64Array, ...totals: Float64Array[]]): void;
  decide(
    ...given: [
      ...RowArguments,
      width: number,
      outputs: number,
      weights: Float64Array,
      intercepts: Float64Array,
      out: Float64Array,
    ]
  ): number;
}

export interface Addon extends LinearCalls {
  /** Those that this processor can run. The first is the fastest, and is in use unless another is chosen. */
  readonly instructionSets: readonly string[];
  useInstructionSet(place: number): void;
  pack(
    ...given: [
      threads: number,
      ...KernelArguments,
      ...PackArguments,
      ...MatrixArguments,
      rows: Int32Array,
      norms: Float64Array,
      facts: Float64Array,
    ]
  ): number;
  block(
    table: number,
    threads: number,
    rows: Int32Array,
    columns: Int32Array,
    out: FloatArray,
    starts: Int32Array,
  ): void;
  product(
    table: number,
    threads: number,
    rows: Int32Array,
    columns: Int32Array,
    weights: Float64Array,
    out: Float64Array,
  ): void;
  setCoefficients(
    table: number,
    indptr: Int32Array,
    indices: Int32Array,
    values: Float64Array,
    offsets: Float64Array,
  ): number;
  evaluate(
    ...given: [
      table: number,
      threads: number,
      ...MatrixArguments,
      rows: Int32Array,
      out: Float64Array,
      norms: Float64Array,
    ]
  ): void;
  release(table: number): void;
  alignedStart(array: Int32Array): number;
  findExtremes(header: Int32Array): number;
  shrink(header: Int32Array): void;
  select(header: Int32Array, keep: number, salt: number, violation: number, unit: number): void;
  takeSteps(header: Int32Array, tolerance: number, maxSteps: number, unit: number, floor: number): number;
  finish(header: Int32Array): void;
  combineRows(header: Int32Array): void;
  addTotals(header: Int32Array): void;
  solveBatch(
    threads: number,
    isDouble: number,
    first: number,
    count: number,
    tol: number,
    ...arrays: BatchArrays
  ): void;
}

/** Throws an error whose message says why the addon cannot run here. */
export function loadAddon(path: string = prebuiltPath()): Addon {
  const module = { exports: {} as Addon };
  process.dlopen(module, path);
  if (module.exports.instructionSets.length === 0) throw new Error("this processor lacks AVX2");
  return module.exports;
}

function prebuiltPath(): string {
  const platform = platformName();
  const path = join(__dirname, "..", "prebuilds", `${platform}.node`);
  if (!existsSync(path)) throw new Error(`@svm/native has no binary for ${platform}`);
  return path;
}

/** The error for a number of bytes that cannot be had. */
export type OutOfMemory = (bytes: number) => Error;

/** Runs a call that allocates. */
export function allocating<Result>(outOfMemory: OutOfMemory, call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === "OUT_OF_MEMORY" ? outOfMemory(Number(message)) : error;
  }
}
