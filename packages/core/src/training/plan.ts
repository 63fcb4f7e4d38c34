// How a fit is carried out, as a pure function of its shape. The number of threads is no part of the shape, so it cannot
// change a result.

import type { Precision } from "@svm/linalg";
import type { SmoPlan } from "@svm/qp/internal";
import type { Formulation } from "../formulations/formulation.js";
import type { KernelSettings } from "./options.js";

export interface FitShape extends Pick<KernelSettings, "precision" | "solver" | "maxIterations" | "memoryMb"> {
  /** The rows of each class, or of the one problem where there are no classes. */
  readonly classSizes: readonly number[];
  readonly formulations: readonly Formulation["type"][];
  /** "other" is a sum, a product, a table or a function. */
  readonly kernel: "linear" | "built-in" | "other";
  readonly isIndefinite: boolean;
  readonly hasWarmStart: boolean;
  /** The back end's nanoseconds for one kernel value. */
  readonly valueCost: Readonly<Record<Precision, number>>;
}

export interface FitPlan {
  /** "auto" tries float32 for each problem whose rounding allows it. */
  readonly precision: Precision | "auto";
  readonly mergesDuplicates: boolean;
  /** Whether the pairs of classes are solved in batches, on kernel values that are computed once for all of them. */
  readonly sharesPairs: boolean;
  /** The strategy for one problem of this many rows. */
  smo(rows: number, precision: Precision): SmoPlan;
}

/** A fit smaller than this has nothing to gain from float32, or from merging equal rows. */
const SMALL_ROWS = 1000;
/** In nanoseconds. Up to this time for a pair's whole matrix, computing all of it beats choosing the rows that are needed. */
const SHARED_PAIR_COST = 3e6;
/** In nanoseconds. A cheaper value is computed about as quickly as it is read from memory. */
const DEAR_VALUE = 5;
/** A cache of fewer rows than this would mostly miss. */
const USEFUL_ROWS = 1000;
/** The data is read once for this many rows of the matrix, of which some are guesses. */
const ROW_BATCH = 32;

export function planFit(shape: FitShape): FitPlan {
  const { classSizes, formulations, kernel } = shape;
  const isSmall = classSizes.reduce((total, size) => total + size) < SMALL_ROWS;
  const precision = choosePrecision(shape, isSmall);
  return {
    precision,
    // A hard margin's proof names rows by the solver's own variables.
    mergesDuplicates: kernel !== "other" && !isSmall && !formulations.includes("hard-margin"),
    sharesPairs: sharesPairs(shape, precision === "f64" ? "f64" : "f32"),
    smo: (rows, used) => planSmo(shape, rows, used),
  };
}

function choosePrecision(
  { precision, kernel, solver, formulations }: FitShape,
  isSmall: boolean,
): FitPlan["precision"] {
  if (kernel === "other" || solver === "active-set" || formulations.every((type) => type === "hard-margin"))
    return "f64";
  // The linear kernel's products go through w, in float64, and its blocks must match them.
  return precision === "auto" && (isSmall || kernel === "linear") ? "f64" : precision;
}

function sharesPairs(shape: FitShape, precision: Precision): boolean {
  const { classSizes, formulations, kernel, solver, maxIterations } = shape;
  if (classSizes.length < 3 || kernel === "other" || !formulations.every((type) => type === "c-svc")) return false;
  if (solver === "active-set" || maxIterations !== undefined || shape.isIndefinite || shape.hasWarmStart) return false;
  const largest = largestProblem(classSizes);
  const heldValues = classSizes.reduce((total, size) => total + size ** 2, 3 * largest ** 2);
  return (
    largest ** 2 * shape.valueCost[precision] <= SHARED_PAIR_COST && heldValues <= valuesIn(shape.memoryMb, precision)
  );
}

function planSmo(shape: FitShape, rows: number, precision: Precision): SmoPlan {
  const isRegression = shape.formulations[0] === "svr" || shape.formulations[0] === "nu-svr";
  const valueCost = shape.valueCost[precision];
  const cacheRows = Math.floor(valuesIn(shape.memoryMb, precision) / (isRegression ? 2 * rows : rows));
  if (shape.kernel === "other") return { strategy: "cached", cacheRows, rowBatch: 1, valueCost };
  if (shape.kernel !== "linear" && valueCost >= DEAR_VALUE && cacheRows >= Math.min(rows, USEFUL_ROWS))
    return { strategy: "cached", cacheRows, rowBatch: ROW_BATCH, valueCost };
  // A round's block costs the square of this, and must stay small beside its product with all the rows.
  return {
    strategy: "fused",
    workingSetSize: rows <= 512 ? 1024 : rows < 1500 ? 256 : rows < 4000 ? 384 : rows < 12_000 ? 512 : 1024,
  };
}

/** The rows of the two largest classes. */
export function largestProblem(classSizes: readonly number[]): number {
  const [largest, next = 0] = [...classSizes].sort((a, b) => b - a);
  return largest + next;
}

/** The loops reach a value by a 31-bit byte offset. */
function valuesIn(memoryMb: number, precision: Precision): number {
  return Math.min(memoryMb * 2 ** 20, 2 ** 31 - 2 ** 24) / (precision === "f32" ? 4 : 8);
}
