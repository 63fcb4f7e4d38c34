// The compiled addon. cpp/kernel_calls.h and cpp/smo_calls.h read these arguments, and check every one.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FloatArray } from "@svm/linalg";

/** A dense matrix has an empty `indptr` and `indices`. */
export type MatrixArguments = [
  rows: number,
  cols: number,
  values: Float64Array,
  indptr: Int32Array,
  indices: Int32Array,
];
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

export interface Addon {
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
  const platform = `${process.platform}-${process.arch}`;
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
