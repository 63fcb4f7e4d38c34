// Fills a tile, a line per streamed row and a lane per packed row, with dot products or their like.

import { address, int, Job, LINE, Measure, Scratch, VECTOR } from "./job";

/** One stored value of a streamed row meets four lanes. The measure is a constant here, so only one case is compiled. */
function meet<T>(measure: Measure, sum: v128, x: v128, lanes: v128): v128 {
  if (measure === Measure.Product) return v128.mul<T>(sum, lanes);
  if (measure === Measure.Manhattan) return v128.add<T>(sum, v128.pmin<T>(lanes, x));
  if (measure === Measure.Int16Dot) return i32x4.add(sum, i32x4.dot_i16x8_s(x, lanes));
  return v128.add<T>(sum, v128.mul<T>(x, lanes));
}

/** The inner loop for sparse rows. */
function fillSparse<T>(measure: Measure, job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  const rows = job.streamed;
  const slots = scratch.slots;
  const panel = scratch.panel;
  const isProduct = measure === Measure.Product;
  const lanes = scratch.laneNorms;
  for (let k = 0; k < count; k++) {
    const row = int(rows.list, first + k);
    const start = int(rows.starts, row);
    const end = address<i32>(rows.indices, int(rows.starts, row + 1));
    const out = tile + <usize>k * LINE;
    let value = address<T>(rows.values, start);
    const initial = isProduct ? v128.load_splat<T>(address<T>(rows.norms, row)) : i32x4.splat(0);
    let s0 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 0)) : initial;
    let s1 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 16)) : initial;
    let s2 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 32)) : initial;
    let s3 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 48)) : initial;
    let s4 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 64)) : initial;
    let s5 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 80)) : initial;
    let s6 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 96)) : initial;
    let s7 = isProduct ? v128.mul<T>(initial, v128.load(lanes, 112)) : initial;
    for (let index = address<i32>(rows.indices, start); index < end; index += 4, value += sizeof<T>()) {
      const x = isProduct ? initial : v128.load_splat<T>(value);
      const line = panel + <usize>int(slots, load<i32>(index));
      s0 = inline.always(meet<T>(measure, s0, x, v128.load(line, 0)));
      s1 = inline.always(meet<T>(measure, s1, x, v128.load(line, 16)));
      s2 = inline.always(meet<T>(measure, s2, x, v128.load(line, 32)));
      s3 = inline.always(meet<T>(measure, s3, x, v128.load(line, 48)));
      // Never true. V8 issues all eight loads first and runs out of registers, unless a branch parts them.
      if (line === 0) break;
      s4 = inline.always(meet<T>(measure, s4, x, v128.load(line, 64)));
      s5 = inline.always(meet<T>(measure, s5, x, v128.load(line, 80)));
      s6 = inline.always(meet<T>(measure, s6, x, v128.load(line, 96)));
      s7 = inline.always(meet<T>(measure, s7, x, v128.load(line, 112)));
    }
    v128.store(out, s0, 0);
    v128.store(out, s1, 16);
    v128.store(out, s2, 32);
    v128.store(out, s3, 48);
    v128.store(out, s4, 64);
    v128.store(out, s5, 80);
    v128.store(out, s6, 96);
    v128.store(out, s7, 112);
  }
}

/** The inner loop for dense rows: four of them meet two vectors of lanes, so that six loads feed eight products. */
function fillDense<T>(measure: Measure, job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  const rows = job.streamed;
  const step = job.line;
  // The last column is for values that the other side lacks.
  const length = <usize>(job.cols - 1) * sizeof<T>();
  const last = first + count - 1;
  // A last group of under four rows repeats its last one, into spare lines of the tile.
  for (let k = first, out = tile; k <= last; k += 4, out += 4 * step) {
    const a = address<T>(rows.values, int(rows.starts, int(rows.list, k)));
    const b = address<T>(rows.values, int(rows.starts, int(rows.list, min(k + 1, last))));
    const c = address<T>(rows.values, int(rows.starts, int(rows.list, min(k + 2, last))));
    const d = address<T>(rows.values, int(rows.starts, int(rows.list, min(k + 3, last))));
    for (let part: usize = 0; part < step; part += 2 * VECTOR) {
      let a0 = i32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      for (let at: usize = 0, line = scratch.panel + LINE + part; at < length; at += sizeof<T>(), line += LINE) {
        const left = v128.load(line);
        const right = v128.load(line, 16);
        let x = v128.load_splat<T>(a + at);
        a0 = inline.always(meet<T>(measure, a0, x, left));
        a1 = inline.always(meet<T>(measure, a1, x, right));
        x = v128.load_splat<T>(b + at);
        b0 = inline.always(meet<T>(measure, b0, x, left));
        b1 = inline.always(meet<T>(measure, b1, x, right));
        if (line === 0) break;
        x = v128.load_splat<T>(c + at);
        c0 = inline.always(meet<T>(measure, c0, x, left));
        c1 = inline.always(meet<T>(measure, c1, x, right));
        x = v128.load_splat<T>(d + at);
        d0 = inline.always(meet<T>(measure, d0, x, left));
        d1 = inline.always(meet<T>(measure, d1, x, right));
      }
      v128.store(out + part, a0);
      v128.store(out + part, a1, 16);
      v128.store(out + part + step, b0);
      v128.store(out + part + step, b1, 16);
      v128.store(out + part + 2 * step, c0);
      v128.store(out + part + 2 * step, c1, 16);
      v128.store(out + part + 3 * step, d0);
      v128.store(out + part + 3 * step, d1, 16);
    }
  }
}

/** The same sums as `fillSparse`, for a short line. */
function fillShort<T>(measure: Measure, job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  const rows = job.streamed;
  const slots = scratch.slots;
  const panel = scratch.panel;
  const isProduct = measure === Measure.Product;
  for (let k = 0; k < count; k++) {
    const row = int(rows.list, first + k);
    const initial = isProduct ? v128.load_splat<T>(address<T>(rows.norms, row)) : i32x4.splat(0);
    let s0 = isProduct ? v128.mul<T>(initial, v128.load(scratch.laneNorms)) : initial;
    let s1 = isProduct ? v128.mul<T>(initial, v128.load(scratch.laneNorms, 16)) : initial;
    for (let at = int(rows.starts, row), end = int(rows.starts, row + 1); at < end; at++) {
      const x = v128.load_splat<T>(address<T>(rows.values, at));
      const line = panel + <usize>int(slots, int(rows.indices, at));
      s0 = inline.always(meet<T>(measure, s0, x, v128.load(line)));
      s1 = inline.always(meet<T>(measure, s1, x, v128.load(line, 16)));
    }
    v128.store(tile + <usize>k * job.line, s0);
    v128.store(tile + <usize>k * job.line, s1, 16);
  }
}

function fill<T>(measure: Measure, job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  if (measure !== Measure.Product && measure !== Measure.Manhattan && job.isDense)
    inline.always(fillDense<T>(measure, job, first, count, tile, scratch));
  else if (job.line < LINE) inline.always(fillShort<T>(measure, job, first, count, tile, scratch));
  else inline.always(fillSparse<T>(measure, job, first, count, tile, scratch));
}

export function fillDots<T>(job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  inline.always(fill<T>(Measure.Dot, job, first, count, tile, scratch));
}

/** Each word holds two neighbouring columns as int16 values, which doubles the work of one instruction. */
export function fillInt16Dots(job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  inline.always(fill<f32>(Measure.Int16Dot, job, first, count, tile, scratch));
  for (let at = tile, end = at + <usize>count * job.line; at < end; at += 16)
    v128.store(at, f32x4.convert_i32x4_s(v128.load(at)));
}

/** The panel holds factors, and 1 where a lane lacks the column. Each row's norm is one more factor. */
export function fillProducts(job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  inline.always(fill<f32>(Measure.Product, job, first, count, tile, scratch));
}

/** Where no value is negative, the overlap Σ min(x, y) is to ‖x − y‖₁ what x·y is to ‖x − y‖². */
export function fillOverlaps<T>(job: Job, first: i32, count: i32, tile: usize, scratch: Scratch): void {
  inline.always(fill<T>(Measure.Manhattan, job, first, count, tile, scratch));
}
