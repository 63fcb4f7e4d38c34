// The training rows, sparse or dense. src/rows.ts does the same arithmetic in the same order.

/** src/backends/wasm-rows.ts is the other side. Dense rows have no `indptr`, and lie one after another in `values`. */
@unmanaged
export class Rows {
  indptr: usize;
  indices: usize;
  values: usize;
  width: i32;
}

export function address<T>(array: usize, index: i32): usize {
  return array + <usize>index * sizeof<T>();
}

export function int(array: usize, index: i32): i32 {
  return load<i32>(address<i32>(array, index));
}

export function at(array: usize, index: i32): f64 {
  return load<f64>(address<f64>(array, index));
}

/** x·v */
export function dot(rows: Rows, row: i32, v: usize): f64 {
  const values = rows.values;
  if (!rows.indptr) {
    const width = rows.width;
    const x = address<f64>(values, row * width);
    let sums = f64x2.splat(0);
    for (let j = 0; j + 1 < width; j += 2)
      sums = f64x2.add(sums, f64x2.mul(v128.load(address<f64>(x, j)), v128.load(address<f64>(v, j))));
    const rest = width & 1 ? at(x, width - 1) * at(v, width - 1) : 0;
    return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1) + rest;
  }
  const indices = rows.indices;
  const last = int(rows.indptr, row + 1) - 1;
  let even: f64 = 0;
  let odd: f64 = 0;
  let entry = int(rows.indptr, row);
  for (; entry < last; entry += 2) {
    even += at(values, entry) * at(v, int(indices, entry));
    odd += at(values, entry + 1) * at(v, int(indices, entry + 1));
  }
  return even + odd + (entry === last ? at(values, entry) * at(v, int(indices, entry)) : 0);
}

/** v += factor · x */
export function addTo(rows: Rows, row: i32, factor: f64, v: usize): void {
  const values = rows.values;
  if (!rows.indptr) {
    const width = rows.width;
    const x = address<f64>(values, row * width);
    const factors = f64x2.splat(factor);
    for (let j = 0; j + 1 < width; j += 2) {
      const cell = address<f64>(v, j);
      v128.store(cell, f64x2.add(v128.load(cell), f64x2.mul(factors, v128.load(address<f64>(x, j)))));
    }
    if (width & 1) store<f64>(address<f64>(v, width - 1), at(v, width - 1) + factor * at(x, width - 1));
    return;
  }
  const indices = rows.indices;
  for (let entry = int(rows.indptr, row), end = int(rows.indptr, row + 1); entry < end; entry++) {
    const cell = address<f64>(v, int(indices, entry));
    store<f64>(cell, load<f64>(cell) + factor * at(values, entry));
  }
}

/** out[k] = x·v for the row `listed[k]` */
export function multiplyRows(rows: Rows, listed: usize, v: usize, out: usize, start: i32, end: i32): void {
  for (let k = start; k < end; k++) store<f64>(address<f64>(out, k), dot(rows, int(listed, k), v));
}

/** v += factors[k] · x for the row `listed[k]` */
export function addRows(rows: Rows, listed: usize, v: usize, factors: usize, start: i32, end: i32): void {
  for (let k = start; k < end; k++) if (at(factors, k) !== 0) addTo(rows, int(listed, k), at(factors, k), v);
}
