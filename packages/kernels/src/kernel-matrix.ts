import { type Precision, range, type ThreadPool } from "@svm/linalg/internal";
import { CachedKernelMatrix, cacheCapacity, ONE_SET } from "./cache.js";
import type { BuiltInKernel } from "./definitions.js";
import { KernelEvaluator, type RowSubset, storedIn } from "./evaluator.js";

/** The kernel matrix of a training set, never held whole. It fits the `QuadraticTerm` of @svm/qp. */
export interface KernelMatrix {
  readonly size: number;
  readonly workingSetSize: number;
  /** out[k × set.length + j] = K(set[k], set[j]) */
  block(set: Int32Array, out: Float64Array): void;
  /** target[i] += Σₖ factors[k] · K(i, set[k]), for each i in `rows`. */
  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void;
  release(): void;
}

export interface KernelMatrixOptions {
  readonly precision: Precision;
  readonly pool?: ThreadPool;
  /** The budget for cached columns, and how many matrices share it at one time. */
  readonly memoryMb: number;
  readonly sharers: number;
}

/** Caching pays when a kernel value is dear, or the matrix small; and only if it holds a fair number of columns. */
const LONG_ROW = 48;
const USEFUL_COLUMNS = 1000;

export function openBuiltInMatrix(kernel: BuiltInKernel, x: RowSubset, options: KernelMatrixOptions): KernelMatrix {
  const { precision, pool, memoryMb, sharers } = options;
  const size = x.members.length;
  const bytes = precision === "f32" ? 4 : 8;
  // The choice ignores `sharers`, so that the number of threads cannot change a result.
  const fits = cacheCapacity(size, bytes, memoryMb) >= Math.min(size, USEFUL_COLUMNS);
  const plan = { kernel, x, precision, pool, outputs: 1, weightCount: size };
  const isLinear = kernel.type === "linear";
  if (!fits || (size > ONE_SET && (isLinear || storedIn(x).total < LONG_ROW * size))) {
    // A round's block costs the square of this, and must stay small beside its product with all the rows.
    const workingSetSize = Math.min(size, size < 4000 ? 256 : 512);
    const fused = fusedKernelMatrix(
      size,
      workingSetSize,
      new KernelEvaluator({ ...plan, valueCount: Math.max(workingSetSize ** 2, size) }),
    );
    return isLinear ? { ...fused, addProduct: linearProduct(x) } : fused;
  }
  const evaluator = new KernelEvaluator({ ...plan, valueCount: size * cacheCapacity(size, bytes, memoryMb / sharers) });
  const all = range(size);
  return new CachedKernelMatrix(size, {
    ...evaluator,
    fill: (columns, places) => evaluator.columns(all, columns, places),
  });
}

/** Computes every value afresh, which for short rows is about as quick as reading it from memory. */
function fusedKernelMatrix(size: number, workingSetSize: number, evaluator: KernelEvaluator): KernelMatrix {
  const positions = range(size);
  return {
    size,
    workingSetSize,
    block(set, out) {
      const width = Math.floor(evaluator.values.length / set.length);
      for (let first = 0; first < set.length; first += width) {
        const batch = set.subarray(first, first + width);
        evaluator.columns(
          set,
          batch,
          batch.map((_, k) => k * set.length),
        );
        out.set(evaluator.values.subarray(0, batch.length * set.length), first * set.length);
      }
    },
    addProduct(rows, set, factors, target) {
      const weights = {
        indptr: Int32Array.of(0, set.length),
        indices: positions.subarray(0, set.length),
        values: factors,
      };
      evaluator.sums(set, weights, rows);
      const { totals } = evaluator;
      for (let k = 0; k < rows.length; k++) target[rows[k]] += totals[k];
    },
    release: evaluator.release,
  };
}

/** K·δ = X(Xᵀδ), which costs one pass over the rows however many variables moved. */
function linearProduct({ rows: { cols, indptr, indices, values }, members }: RowSubset): KernelMatrix["addProduct"] {
  const w = new Float64Array(cols);
  return (rows, set, factors, target) => {
    w.fill(0);
    for (let k = 0; k < set.length; k++) {
      const row = members[set[k]];
      for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) w[indices[at]] += factors[k] * values[at];
    }
    for (let k = 0; k < rows.length; k++) {
      const row = members[rows[k]];
      let sum = 0;
      for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) sum += values[at] * w[indices[at]];
      target[rows[k]] += sum;
    }
  };
}
