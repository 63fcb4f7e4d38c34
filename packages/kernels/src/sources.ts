// Where a training set's kernel values come from, when it is not a single built-in kernel: a combination of those, a
// table, or a function. All three are read a column at a time, into the cache.

import { applyCurve, createWorkspace, gather, type Precision, range, type ThreadPool } from "@svm/linalg/internal";
import { CachedKernelMatrix, cacheCapacity } from "./cache.js";
import { builtInParts, combineValues, type Kernel } from "./combined.js";
import { type BuiltInKernel, isStationary, pairFunctionOf } from "./definitions.js";
import { asFloats, type EncodedRows, encodeRows } from "./encoding.js";
import { KernelEvaluator, padded } from "./evaluator.js";
import type { FramedRows, MemoryKind } from "./frame.js";
import { type KernelMatrix, type KernelMatrixOptions, openBuiltInMatrix } from "./kernel-matrix.js";

export interface BuiltInSource {
  readonly kind: "built-in";
  readonly kernel: BuiltInKernel;
  readonly rows: FramedRows;
  readonly encoded: Readonly<Record<Precision, EncodedRows>>;
}

export type KernelSource =
  | BuiltInSource
  | { readonly kind: "combined"; readonly kernel: Kernel; readonly parts: readonly FramedRows[] }
  | { readonly kind: "entries"; readonly at: (i: number, j: number) => number };

/** Rows that will never be used in float32 are spared the search for a quicker form. */
export function builtInSource(
  kernel: BuiltInKernel,
  rows: FramedRows,
  mayBeSingle: boolean,
  Memory?: MemoryKind,
): BuiltInSource {
  const f64 = encodeRows(kernel, rows, "f64");
  return {
    kind: "built-in",
    kernel,
    rows,
    encoded: { f64, f32: mayBeSingle ? encodeRows(kernel, rows, "f32", Memory) : f64 },
  };
}

/** Columns per read: one float64 panel, twice over. */
const BATCH = 32;

/** The kernel matrix of the source's rows `members`. */
export function openKernelMatrix(
  source: KernelSource,
  members: Int32Array,
  options: KernelMatrixOptions,
): KernelMatrix {
  if (source.kind === "built-in")
    return openBuiltInMatrix(source, members, options, () => kernelDiagonal(source, members));
  const size = members.length;
  const capacity = cacheCapacity(size, 8, options.memoryMb / options.sharers);
  const { arrays, exportsOf, release } = createWorkspace({
    totals: ["f64", size],
    values: ["f64", padded(size) * capacity],
  });
  const reader =
    source.kind === "entries" ? entryReader(source.at, members) : combinedReader(source, members, options.pool);
  return new CachedKernelMatrix(size, {
    ...arrays,
    exportsOf,
    diagonal: kernelDiagonal(source, members),
    batch: source.kind === "entries" ? 1 : BATCH / 2,
    fill(columns, places) {
      for (let first = 0; first < columns.length; first += BATCH) {
        const batch = columns.subarray(first, first + BATCH);
        const values = reader.read(batch);
        for (let k = 0; k < batch.length; k++)
          arrays.values.set(values.subarray(k * size, (k + 1) * size), places[first + k]);
      }
    },
    release() {
      reader.release();
      release();
    },
  });
}

interface ColumnReader {
  /** The columns, one after another. */
  read(columns: Int32Array): Float64Array;
  release(): void;
}

function entryReader(at: (i: number, j: number) => number, members: Int32Array): ColumnReader {
  return {
    read(columns) {
      const values = new Float64Array(columns.length * members.length);
      let to = 0;
      for (const column of columns) for (const row of members) values[to++] = at(members[column], row);
      return values;
    },
    release() {},
  };
}

function combinedReader(
  { kernel, parts }: Extract<KernelSource, { kind: "combined" }>,
  members: Int32Array,
  pool?: ThreadPool,
): ColumnReader {
  const size = members.length;
  const all = range(size);
  const room = { precision: "f64", valueCount: BATCH * size } as const;
  // Workers serve one workspace at a time, so the first part has them.
  const evaluators = builtInParts(kernel).map(
    (part, k) =>
      new KernelEvaluator({
        x: { rows: asFloats(parts[k], pairFunctionOf(part)), members },
        pool: k === 0 ? pool : undefined,
        ...room,
      }),
  );
  return {
    read(columns) {
      let next = 0;
      return combineValues(kernel, () => {
        const evaluator = evaluators[next++];
        evaluator.columns(
          all,
          columns,
          columns.map((_, k) => k * size),
        );
        return evaluator.values.subarray(0, columns.length * size) as Float64Array;
      });
    },
    release() {
      for (const evaluator of evaluators) evaluator.release();
    },
  };
}

/** K(x, x) for each of the members. */
export function kernelDiagonal(source: KernelSource, members: Int32Array): Float64Array {
  if (source.kind === "entries") return Float64Array.from(members, (row) => source.at(row, row));
  const parts = source.kind === "combined" ? source.parts : [source.rows];
  let next = 0;
  return combineValues(source.kernel, (part) => {
    const pairFunction = pairFunctionOf(part);
    const norms = gather(parts[next++].norms, members);
    return isStationary(part) ? norms.fill(1) : norms.map((norm) => applyCurve(pairFunction, norm));
  });
}
