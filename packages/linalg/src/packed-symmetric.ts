/** A symmetric matrix that grows and shrinks. It holds its lower triangle only, which halves what a product reads. */
export class PackedSymmetric {
  readonly #rows: Float64Array[] = [];

  /** Adds a last row and column, given up to and with the diagonal. The array is kept, not copied. */
  append(row: Float64Array): void {
    this.#rows.push(row);
  }

  /** The last row and column take the place of the ones removed. */
  remove(index: number): void {
    const rows = this.#rows;
    const last = rows.pop() as Float64Array;
    if (index === rows.length) return;
    rows[index].set(last.subarray(0, index));
    rows[index][index] = last[rows.length];
    for (let i = index + 1; i < rows.length; i++) rows[i][index] = last[i];
  }

  times(v: Float64Array): Float64Array {
    const rows = this.#rows;
    const last = rows.length - 1;
    // A variable that has just been freed often moves alone, and then the product is its own row.
    if (last > 0 && v.findIndex((value) => value !== 0) === last) return rows[last].map((entry) => entry * v[last]);
    const product = new Float64Array(rows.length);
    // Two rows at a time, so that `product` and `v` are read half as often. An odd size leaves out row 0, one entry.
    const first = rows.length % 2;
    if (first === 1) product[0] = rows[0][0] * v[0];
    for (let i = first; i < rows.length; i += 2) {
      const [a, b, va, vb] = [rows[i], rows[i + 1], v[i], v[i + 1]];
      let sumA = a[i] * va + b[i] * vb;
      let sumB = b[i] * va + b[i + 1] * vb;
      for (let j = 0; j < i; j++) {
        sumA += a[j] * v[j];
        sumB += b[j] * v[j];
        product[j] += a[j] * va + b[j] * vb;
      }
      product[i] = sumA;
      product[i + 1] = sumB;
    }
    return product;
  }
}
