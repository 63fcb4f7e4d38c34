/** A vector of sums, each with the size of its terms. */
export interface Sums {
  readonly values: Float64Array;
  /** √Σ term². Rounding the terms changes a sum by about this times `Number.EPSILON`. */
  readonly spread: Float64Array;
}

/** If the squares have overflowed, the sum stands in for its terms. That errs on the strict side. */
function spreadOf(squares: number, sum: number): number {
  return squares < Infinity ? Math.sqrt(squares) : Math.abs(sum);
}

/** Σₖ factors[k] × vectors[k]. The rounding error of every addition is carried along (Knuth's two-sum). */
export function carefulCombination(factors: ArrayLike<number>, vectors: Float64Array[], length: number): Sums {
  const [values, lost, squares] = [new Float64Array(length), new Float64Array(length), new Float64Array(length)];
  for (let k = 0; k < vectors.length; k++) {
    const [factor, vector] = [factors[k], vectors[k]];
    if (factor === 0) continue;
    for (let j = 0; j < length; j++) {
      const term = factor * vector[j];
      const before = values[j];
      const after = before + term;
      const added = after - before;
      lost[j] += before - (after - added) + (term - added);
      values[j] = after;
      squares[j] += term * term;
    }
  }
  return {
    values: values.map((value, j) => value + lost[j]),
    spread: squares.map((sum, j) => spreadOf(sum, values[j])),
  };
}

/** Each row times x, with the same care. */
export function carefulProduct(rows: Float64Array[], x: Float64Array): Sums {
  const [values, spread] = [new Float64Array(rows.length), new Float64Array(rows.length)];
  rows.forEach((row, i) => {
    let sum = 0;
    let lost = 0;
    let squares = 0;
    for (let j = 0; j < x.length; j++) {
      const term = row[j] * x[j];
      const after = sum + term;
      const added = after - sum;
      lost += sum - (after - added) + (term - added);
      sum = after;
      squares += term * term;
    }
    values[i] = sum + lost;
    spread[i] = spreadOf(squares, sum);
  });
  return { values, spread };
}

/** Σₖ row[positions[k]] × values[k] */
export function gatheredDot(row: Float64Array, positions: readonly number[], values: Float64Array): number {
  let even = 0;
  let odd = 0;
  let k = 0;
  for (; k + 1 < positions.length; k += 2) {
    even += row[positions[k]] * values[k];
    odd += row[positions[k + 1]] * values[k + 1];
  }
  return even + odd + (k < positions.length ? row[positions[k]] * values[k] : 0);
}
