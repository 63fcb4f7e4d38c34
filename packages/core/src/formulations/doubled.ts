import type { FloatArray } from "@svm/linalg";
import type { LazyTerm } from "@svm/qp/internal";

/** The matrix [[K, K], [K, K]]. Variables k and k + n stand for the same row, whose kernel values are computed once. */
export function doubled(K: LazyTerm): LazyTerm {
  const { size } = K;
  const placeOf = new Int32Array(size).fill(-1);
  const products = new Float64Array(size);

  /** The variables' distinct rows, and each variable's place among them. */
  function fold(variables: Int32Array): { rows: Int32Array; places: Int32Array } {
    const rows = new Int32Array(variables.length);
    const places = new Int32Array(variables.length);
    let count = 0;
    for (let k = 0; k < variables.length; k++) {
      const row = variables[k] < size ? variables[k] : variables[k] - size;
      if (placeOf[row] < 0) {
        placeOf[row] = count;
        rows[count++] = row;
      }
      places[k] = placeOf[row];
    }
    for (let k = 0; k < count; k++) placeOf[rows[k]] = -1;
    return { rows: rows.subarray(0, count), places };
  }

  const rowsOf: LazyTerm["rowsOf"] = (set, diagonal) => {
    // Where K has room for them, a few rows twice cost less than unfolding every row.
    if (set.length <= (K.workingSetSize ?? 0))
      return K.rowsOf(
        set.map((variable) => variable % size),
        diagonal,
      );
    const { rows, places } = fold(set);
    const read = K.rowsOf(rows, diagonal);
    // In place and backwards: no entry comes from later than where it goes.
    const unfold = (values: FloatArray): void => {
      for (let j = set.length - 1; j >= 0; j--) values[j] = values[places[j]];
    };
    unfold(diagonal);
    const foldScores = (scores: Float64Array): Float64Array => {
      const folded = new Float64Array(rows.length).fill(-Infinity);
      for (let j = 0; j < set.length; j++) folded[places[j]] = Math.max(folded[places[j]], scores[j]);
      return folded;
    };
    return (k, out, urgency) => {
      read(places[k], out, () => foldScores(urgency()));
      unfold(out);
    };
  };

  return {
    size: 2 * size,
    precision: K.precision,
    rowsOf,
    workingSetSize: K.workingSetSize === size ? Math.max(Math.min(2 * size, 512), size) : K.workingSetSize,
    block(set, out) {
      const { rows, places } = fold(set);
      K.block(rows, out);
      if (rows.length === set.length) return;
      for (let k = set.length - 1; k >= 0; k--) {
        const from = places[k] * rows.length;
        for (let j = set.length - 1; j >= 0; j--) out[k * set.length + j] = out[from + places[j]];
      }
    },
    addProduct(variables, set, factors, target) {
      const sources = fold(set);
      const merged = new Float64Array(sources.rows.length);
      for (let k = 0; k < set.length; k++) merged[sources.places[k]] += factors[k];
      const { rows, places } = fold(variables);
      products.fill(0);
      K.addProduct(rows, sources.rows, merged, products);
      for (let k = 0; k < variables.length; k++) target[variables[k]] += products[rows[places[k]]];
    },
  };
}
