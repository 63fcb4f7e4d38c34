// How a fit is carried out, as a pure function of its shape. The number of threads is no part of the shape, so it cannot
// change a result.

import type { Precision } from "@svm/linalg";
import type { SmoPlan } from "@svm/qp/internal";
import type { Formulation } from "../formulations/formulation.js";
import type { KernelSettings } from "./options.js";

export interface FitShape extends Pick<KernelSettings, "precision" | "solver" | "maxIterations" | "memoryMb"> {
  /** The rows of each class, or of the one problem where there are no classes. */
  readonly classSizes: readonly number[];
  readonly formulation: Formulation["type"];
  /** "other" is a sum, a product, a table or a function. */
  readonly kernel: "linear" | "built-in" | "other";
  readonly isIndefinite: boolean;
  readonly hasWarmStart: boolean;
  readonly hasGpu: boolean;
  /** The back end's nanoseconds for one kernel value. */
  readonly valueCost: Readonly<Record<Precision, number>>;
  /** Its nanoseconds for one step of SMO, for each member of the working set. */
  readonly stepCost: number;
  /** The fits that follow one another on the same kernel, as in a path of C. */
  readonly fits: number;
}

export interface FitPlan {
  /** "auto" tries float32 for each problem whose rounding allows it. */
  readonly precision: Precision | "auto";
  /** What most problems will be solved in. */
  readonly likelyPrecision: Precision;
  readonly mergesDuplicates: boolean;
  /** Whether the pairs of classes are solved in batches, on kernel values that are computed once for all of them. */
  readonly sharesPairs: boolean;
  /** The most threads that may solve such pairs at one time, since each holds the rows of its pair's matrix. */
  readonly pairThreads: number;
  /** The strategy for one problem of this many rows. A GPU says how large a working set it takes. */
  smo(rows: number, precision: Precision, gpuSetSize?: number): SmoPlan;
}

/** A fit smaller than this has nothing to gain from float32, or from merging equal rows. */
const SMALL_ROWS = 1000;
/** Up to this many rows in a pair, computing all its values once beats choosing rows, and shrinking saves little. */
const SHARED_PAIR_ROWS = 4096;
/** In nanoseconds. A cheaper value is computed about as quickly as it is read from memory. */
const DEAR_VALUE = 5;
/**
 * Small working sets compute each value many times. Up to this many rows it is quicker to keep the values and let each
 * step pass over all the variables, once a value costs this many times a step's visit to one.
 */
const KEPT_ROWS = 4096;
const KEPT_COST = 4.5;
/** Up to this many rows, one working set holds every variable, and its block is the whole matrix. */
const ONE_SET_ROWS = 512;
/** The data is read once for this many rows of the matrix, of which some are guesses. */
const ROW_BATCH = 32;

export function planFit(shape: FitShape): FitPlan {
  const { classSizes, formulation, kernel } = shape;
  const isSmall = classSizes.reduce((total, size) => total + size) < SMALL_ROWS;
  const precision = choosePrecision(shape, isSmall);
  const likely = precision === "f64" ? "f64" : "f32";
  const isShared = sharesPairs(shape, likely);
  return {
    precision,
    likelyPrecision: likely,
    // A hard margin's proof names rows by the solver's own variables.
    mergesDuplicates: kernel !== "other" && !isSmall && !isShared && formulation !== "hard-margin",
    sharesPairs: isShared,
    pairThreads: Math.floor(valuesIn(shape.memoryMb, likely) / largestProblem(classSizes) ** 2),
    smo: (rows, used, gpuSetSize) => planSmo(shape, rows, used, gpuSetSize),
  };
}

function choosePrecision(shape: FitShape, isSmall: boolean): FitPlan["precision"] {
  const { precision, kernel, solver, formulation } = shape;
  if (kernel === "other" || solver === "active-set" || formulation === "hard-margin") return "f64";
  if (shape.hasGpu) return precision;
  // The linear kernel's products go through w, in float64, and its blocks must match them.
  return precision === "auto" && (isSmall || kernel === "linear") ? "f64" : precision;
}

function sharesPairs(shape: FitShape, precision: Precision): boolean {
  const { classSizes, formulation, kernel, solver, maxIterations } = shape;
  if (classSizes.length < 3 || kernel === "other" || formulation !== "c-svc") return false;
  if (solver === "active-set" || maxIterations !== undefined || shape.isIndefinite || shape.hasWarmStart) return false;
  const largest = largestProblem(classSizes);
  const heldValues = classSizes.reduce((total, size) => total + size ** 2, 3 * largest ** 2);
  return largest <= SHARED_PAIR_ROWS && heldValues <= valuesIn(shape.memoryMb, precision);
}

function planSmo(shape: FitShape, rows: number, precision: Precision, gpuSetSize: number = 1024): SmoPlan {
  // A round trip costs more than a few rows, and the device's products are cheap.
  if (shape.hasGpu && precision === "f32") return { strategy: "fused", workingSetSize: gpuSetSize };
  const valueCost = shape.valueCost[precision];
  const cacheRows = Math.floor(valuesIn(shape.memoryMb, precision) / variablesOf(shape, rows));
  if (shape.kernel === "other") return { strategy: "cached", cacheRows, rowBatch: 1, valueCost };
  // A cache saves only on the share of the rows that it can hold.
  const isDear = valueCost * Math.min(cacheRows / rows, 1) >= DEAR_VALUE;
  const canKeepAll = rows > ONE_SET_ROWS && rows <= Math.min(cacheRows, KEPT_ROWS);
  const isWorthKeeping = canKeepAll && shape.fits * shape.valueCost.f32 >= KEPT_COST * shape.stepCost;
  if (shape.kernel !== "linear" && (isDear || isWorthKeeping))
    return { strategy: "cached", cacheRows, rowBatch: ROW_BATCH, valueCost };
  // A round's block costs the square of this, and must stay small beside its product with all the rows.
  return {
    strategy: "fused",
    workingSetSize: rows <= ONE_SET_ROWS ? 1024 : rows < 1500 ? 256 : rows < 4000 ? 384 : rows < 12_000 ? 512 : 1024,
  };
}

/** A regression has two variables for each row. */
export function variablesOf({ formulation }: FitShape, rows: number): number {
  return formulation === "svr" || formulation === "nu-svr" ? 2 * rows : rows;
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
