import { type FloatArray, type Precision, panelValues, range, type ThreadPool } from "@svm/linalg/internal";
import { CachedKernelMatrix, cacheCapacity } from "./cache.js";
import { isDenseEnough, LONG_ROW } from "./encoding.js";
import { KernelEvaluator, padded, type RowSubset, storedIn } from "./evaluator.js";
import type { FramedRows } from "./frame.js";
import type { BuiltInSource } from "./sources.js";

/** Writes row k of a set's block. `urgency` scores each member by how soon its row will be wanted. */
export type RowReader = (k: number, out: FloatArray, urgency: () => Float64Array) => void;

/** The kernel matrix of a training set, never held whole. It fits the `QuadraticTerm` of @svm/qp. */
export interface KernelMatrix {
  readonly size: number;
  readonly workingSetSize: number;
  readonly precision: Precision;
  /** out[k × set.length + j] = K(set[k], set[j]) */
  block(set: Int32Array, out: Float64Array): void;
  /** The same a row at a time, as they are needed. It writes the diagonal first. The set may repeat a row. */
  rowsOf(set: Int32Array, diagonal: FloatArray): RowReader;
  /** target[i] += Σₖ factors[k] · K(i, set[k]), for each i in `rows`. */
  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void;
  release(): void;
}

export interface KernelMatrixOptions {
  readonly precision: Precision;
  readonly pool?: ThreadPool;
  /** The budget for cached rows, and how many matrices share it at one time. */
  readonly memoryMb: number;
  readonly sharers: number;
}

/** Caching pays when a kernel value is dear, or the matrix small; and only if it holds a fair number of rows. */
const SMALL_MATRIX = 2048;
const USEFUL_ROWS = 1000;
/**
 * Data that stands in panels gives exactly the rows that are wanted, but is read whole for each, which is slow once it
 * outgrows the processor's cache. Other data is read once for a panel of rows, of which some are guesses.
 */
const STANDING_BYTES = 8 * 2 ** 20;
/** A panel has a lane for each value that fits in this. */
const LINE_BYTES = 128;

export function openBuiltInMatrix(
  source: BuiltInSource,
  members: Int32Array,
  options: KernelMatrixOptions,
  diagonalOf: () => Float64Array,
): KernelMatrix {
  const { precision, pool, memoryMb, sharers } = options;
  const x = { rows: source.encoded[precision], members };
  const size = members.length;
  const bytes = precision === "f32" ? 4 : 8;
  const isStanding = isDenseEnough(x.rows) && bytes * panelValues(size, x.rows.cols) <= STANDING_BYTES;
  const isLinear = source.kernel.type === "linear";
  const hasLongRows = storedIn({ rows: source.encoded.f64, members }).total >= LONG_ROW * size;
  // The choice ignores `sharers`, so that the number of threads cannot change a result.
  const fits = cacheCapacity(size, bytes, memoryMb) >= Math.min(size, USEFUL_ROWS);
  const pays = isLinear
    ? size <= SMALL_MATRIX / 4
    : hasLongRows || size <= (isStanding ? SMALL_MATRIX : SMALL_MATRIX / 4);
  if (!fits || !pays) {
    // A round's block costs the square of this, and must stay small beside its product with all the rows.
    const workingSetSize = Math.min(size, size < 1500 ? 256 : size < 4000 ? 384 : size < 12_000 ? 512 : 1024);
    const valueCount = Math.max(workingSetSize * padded(workingSetSize), padded(size));
    const fused = fusedKernelMatrix(
      size,
      workingSetSize,
      new KernelEvaluator({ x, precision, pool, outputs: 1, weightCount: size, valueCount }),
    );
    return isLinear ? { ...fused, addProduct: linearProduct({ rows: source.rows, members }) } : fused;
  }
  const valueCount = padded(size) * cacheCapacity(size, bytes, memoryMb / sharers);
  const evaluator = new KernelEvaluator({ x, isStanding, precision, pool, outputs: 1, valueCount });
  const all = range(size);
  return new CachedKernelMatrix(size, {
    ...evaluator,
    diagonal: diagonalOf(),
    batch: isStanding ? 1 : LINE_BYTES / bytes,
    fill: (rows, places) => (isStanding ? evaluator.rows(rows, places) : evaluator.columns(all, rows, places)),
  });
}

/** Computes every value afresh, which for short rows is about as quick as reading it from memory. */
function fusedKernelMatrix(size: number, workingSetSize: number, evaluator: KernelEvaluator): KernelMatrix {
  const positions = range(size);
  const { values, totals } = evaluator;
  /** Computes some rows of the set's block, and returns a reader of them. */
  const compute = (batch: Int32Array, set: Int32Array): ((k: number, out: FloatArray) => void) => {
    const stride = padded(set.length);
    evaluator.rows(
      batch,
      batch.map((_, k) => k * stride),
      set,
    );
    return (k, out) => out.set(values.subarray(k * stride, k * stride + set.length));
  };
  return {
    size,
    workingSetSize,
    precision: values instanceof Float32Array ? "f32" : "f64",
    block(set, out) {
      const height = Math.floor(values.length / padded(set.length));
      for (let first = 0; first < set.length; first += height) {
        const batch = set.subarray(first, first + height);
        const read = compute(batch, set);
        for (let k = 0; k < batch.length; k++) read(k, out.subarray((first + k) * set.length));
      }
    },
    rowsOf(set, diagonal) {
      const read = compute(set, set);
      for (let k = 0; k < set.length; k++) diagonal[k] = values[k * padded(set.length) + k];
      return read;
    },
    addProduct(rows, set, factors, target) {
      evaluator.sums(
        set,
        { indptr: Int32Array.of(0, set.length), indices: positions.subarray(0, set.length), values: factors },
        rows,
      );
      for (let k = 0; k < rows.length; k++) target[rows[k]] += totals[k];
    },
    release: evaluator.release,
  };
}

/** K·δ = X(Xᵀδ), which costs one pass over the rows however many variables moved. */
function linearProduct({
  rows: { cols, indptr, indices, values },
  members,
}: RowSubset<FramedRows>): KernelMatrix["addProduct"] {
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
