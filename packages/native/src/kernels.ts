import type { Coefficients, KernelBackend, Packed, PackRequest } from "@svm/kernels/internal";
import type { Matrix } from "@svm/linalg";
import { type Addon, allocating, type MatrixArguments, NO_INDICES, type OutOfMemory } from "./addon.js";

// In the order of the addon's enums.
const MEASURES = ["dot", "squaredDistance", "manhattan"];
const CURVES = ["power", "tanh", "exp", "expOfRoot"];
const METHODS = ["quickest", "floats", "exact"];

/**
 * A model's table is freed once the model is collected, but only when the event loop turns. So past these limits the
 * table that was used longest ago is freed too, and is packed again if its model is used.
 */
const [RESIDENT_TABLES, RESIDENT_BYTES] = [256, 2 ** 29];

function matrixArguments(X: Matrix): MatrixArguments {
  return "indptr" in X
    ? [X.rows, X.cols, X.values, X.indptr, X.indices]
    : [X.rows, X.cols, X.data, NO_INDICES, NO_INDICES];
}

/** A worker can be ended only between calls, so a call does about this many multiplications on each thread: some 50 ms. */
const CALL_WORK = 2e9;

/** Calls `work` on runs of the rows, each of which meets `others` rows like those of `X`. */
function inRuns(
  rows: number,
  others: number,
  X: Matrix,
  threads: number,
  work: (start: number, end: number) => void,
): void {
  const rowLength = ("indptr" in X ? X.values.length / (X.rows + 1) : X.cols) + 16;
  const run = 256 * threads * Math.ceil(CALL_WORK / (256 * (others + 1) * rowLength));
  for (let start = 0; start < rows; start += run) work(start, Math.min(start + run, rows));
}

export function nativeKernels(addon: Addon, outOfMemory: OutOfMemory): KernelBackend {
  /** The bytes of each model's table, in the order of their last use. */
  const resident = new Map<number, number>();
  let residentBytes = 0;
  const collected = new FinalizationRegistry(evict);

  function evict(table: number): void {
    residentBytes -= resident.get(table) ?? 0;
    if (resident.delete(table)) addon.release(table);
  }

  function pack(request: PackRequest): { table: number; bytes: number; packed: Packed } {
    const { pairFunction, transform, X, rows, precision, method, pool } = request;
    const { measure, curve, scale, offset, degree } = pairFunction;
    const [norms, facts] = [new Float64Array(rows.length), new Float64Array(3)];
    const kernel = [MEASURES.indexOf(measure), CURVES.indexOf(curve), scale, offset, degree] as const;
    const format = [
      +(precision === "f64"),
      METHODS.indexOf(method),
      transform.index.columns,
      transform.origin,
    ] as const;
    const table = allocating(outOfMemory, () =>
      addon.pack(pool?.threads ?? 1, ...kernel, ...format, ...matrixArguments(X), rows, norms, facts),
    );
    return {
      table,
      bytes: facts[2],
      packed: { backend: "native", encoding: facts[0] ? "int16" : "floats", isDense: facts[1] === 1, norms },
    };
  }

  function packModel(request: PackRequest, { weights, offsets }: Coefficients): { table: number; packed: Packed } {
    const { table, bytes, packed } = pack(request);
    resident.set(table, 0);
    const total =
      bytes +
      allocating(outOfMemory, () =>
        addon.setCoefficients(table, weights.indptr, weights.indices, weights.values, offsets),
      );
    resident.set(table, total);
    residentBytes += total;
    collected.register(request, table);
    for (const oldest of resident.keys()) {
      if (oldest === table || (resident.size <= RESIDENT_TABLES && residentBytes <= RESIDENT_BYTES)) break;
      evict(oldest);
    }
    return { table, packed };
  }

  return {
    name: "native",
    // Those of AVX-512. The other sets use them too, so that all make the same plan.
    valueCost: ({ width, rowLength }, precision) =>
      (precision === "f32" ? 1 : 2.2) * (0.25 + 0.018 * Math.min(width, 1.3 * rowLength)),

    decideLinear: (X, { width, weights, intercepts }, out, pool) =>
      addon.decide(pool?.threads ?? 1, ...matrixArguments(X), width, intercepts.length, weights, intercepts, out) === 1,

    addColumnTotals: (X, weights, { sums, present, least, most }) =>
      addon.addColumnTotals(...matrixArguments(X), weights, sums, present, least, most),

    packRows(request) {
      const { table, packed } = pack(request);
      const threads = request.pool?.threads ?? 1;
      return {
        ...packed,
        block: (rows, columns, out, starts) =>
          allocating(outOfMemory, () => addon.block(table, threads, rows, columns, out, starts)),
        product: (rows, columns, weights, out) =>
          inRuns(rows.length, columns.length, request.X, threads, (start, end) =>
            allocating(outOfMemory, () =>
              addon.product(table, threads, rows.subarray(start, end), columns, weights, out.subarray(start, end)),
            ),
          ),
        release: () => addon.release(table),
      };
    },

    packVectors(request, coefficients) {
      let { table, packed } = packModel(request, coefficients);
      return {
        ...packed,
        evaluate(X, rows, out, pool): Float64Array {
          const bytes = resident.get(table);
          if (bytes === undefined) table = packModel(request, coefficients).table;
          else if (resident.delete(table)) resident.set(table, bytes);
          const norms = new Float64Array(rows.length);
          const [threads, outputs] = [pool?.threads ?? 1, coefficients.offsets.length];
          inRuns(rows.length, request.rows.length, request.X, threads, (start, end) => {
            const run = [rows.subarray(start, end), out.subarray(start * outputs), norms.subarray(start)] as const;
            allocating(outOfMemory, () => addon.evaluate(table, threads, ...matrixArguments(X), ...run));
          });
          return norms;
        },
      };
    },
  };
}
