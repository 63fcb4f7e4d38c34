// Fills a tile, a line per streamed row and a lane per packed row, with dot products or distances.

import { address, int, Job, LINE, lanesOf, Measure, Rows, Scratch } from "./job";

/** A distance below this share of ‖x‖ + ‖y‖ has lost ten bits or more to cancellation. */
const CANCELLED: f64 = 1.0 / 1024;

/** One stored value of a streamed row meets four lanes. The measure is a constant here, so only one case is compiled. */
function meet<T>(measure: Measure, sum: v128, x: v128, lanes: v128): v128 {
  if (measure === Measure.Product) return v128.mul<T>(sum, lanes);
  if (measure === Measure.WholeDot) return i32x4.add(sum, i32x4.dot_i16x8_s(x, lanes));
  return v128.add<T>(sum, v128.mul<T>(x, lanes));
}

/** The inner loop of the whole library. */
function fillLines<T>(measure: Measure, rows: Rows, first: i32, count: i32, panel: usize, scratch: Scratch): void {
  const slots = scratch.slots;
  const isProduct = measure === Measure.Product;
  const lanes = scratch.laneNorms;
  for (let k = 0; k < count; k++) {
    const row = int(rows.list, first + k);
    const start = int(rows.starts, row);
    const end = address<i32>(rows.indices, int(rows.starts, row + 1));
    const out = scratch.tile + <usize>k * LINE;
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

export function fillDots<T>(rows: Rows, first: i32, count: i32, panel: usize, scratch: Scratch): void {
  inline.always(fillLines<T>(Measure.Dot, rows, first, count, panel, scratch));
}

/** Each word holds two neighbouring columns as 16-bit whole numbers, which doubles the work of one instruction. */
export function fillWholeDots(rows: Rows, first: i32, count: i32, panel: usize, scratch: Scratch): void {
  inline.always(fillLines<f32>(Measure.WholeDot, rows, first, count, panel, scratch));
  for (let at = scratch.tile, end = at + <usize>count * LINE; at < end; at += 16)
    v128.store(at, f32x4.convert_i32x4_s(v128.load(at)));
}

/** The panel holds factors, and 1 where a lane lacks the column. Each row's norm is one more factor. */
export function fillProducts(rows: Rows, first: i32, count: i32, panel: usize, scratch: Scratch): void {
  inline.always(fillLines<f32>(Measure.Product, rows, first, count, panel, scratch));
}

/** The overlap, Σ min(|x|, |y|) over columns of equal sign, is to ‖x − y‖₁ what x·y is to ‖x − y‖². */
export function fillOverlaps<T>(rows: Rows, first: i32, count: i32, panel: usize, scratch: Scratch): void {
  const zero = i32x4.splat(0);
  const signBit = v128.neg<T>(zero);
  for (let k = 0; k < count; k++) {
    const row = int(rows.list, first + k);
    const out = scratch.tile + <usize>k * LINE;
    for (let part: usize = 0; part < LINE; part += 16) v128.store(out + part, zero);
    for (let at = int(rows.starts, row), end = int(rows.starts, row + 1); at < end; at++) {
      const x = v128.load_splat<T>(address<T>(rows.values, at));
      const sign = v128.and(x, signBit);
      const size = v128.xor(x, sign);
      const line = panel + <usize>int(scratch.slots, int(rows.indices, at));
      for (let part: usize = 0; part < LINE; part += 16) {
        const overlap = v128.pmin<T>(v128.pmax<T>(v128.xor(v128.load(line + part), sign), zero), size);
        v128.store(out + part, v128.add<T>(v128.load(out + part), overlap));
      }
    }
  }
}

/** From a line of x·y to ½‖x − y‖², given half of each squared norm. It is for rows too short to cancel much. */
export function toHalfDistances<T>(line: usize, own: usize, lanes: usize): void {
  const norm = v128.load_splat<T>(own);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 0)), v128.load(line, 0)), 0);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 16)), v128.load(line, 16)), 16);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 32)), v128.load(line, 32)), 32);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 48)), v128.load(line, 48)), 48);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 64)), v128.load(line, 64)), 64);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 80)), v128.load(line, 80)), 80);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 96)), v128.load(line, 96)), 96);
  v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 112)), v128.load(line, 112)), 112);
}

/** distance = ‖x‖ + ‖y‖ − 2·tile, worked out again from differences wherever that cancels. */
export function toDistances<T>(job: Job, first: i32, count: i32, firstLane: i32, scratch: Scratch): void {
  const list = job.streamed.list;
  const norms = job.streamed.norms;
  const lanes = scratch.laneNorms;
  for (let k = 0, line = scratch.tile; k < count; k++, line += LINE) {
    const row = int(list, first + k);
    const norm = v128.load_splat<T>(address<T>(norms, row));
    let least = v128.splat<T>(Infinity);
    for (let part: usize = 0; part < LINE; part += 16) {
      const common = v128.load(line + part);
      const distances = v128.sub<T>(v128.add<T>(norm, v128.load(lanes + part)), v128.add<T>(common, common));
      v128.store(line + part, distances);
      least = v128.pmin<T>(least, distances);
    }
    // Rows that close have nearly equal norms, so 3‖x‖ is more than ‖x‖ + ‖y‖ wherever it matters.
    const limit = v128.mul<T>(norm, v128.splat<T>(<T>(3 * CANCELLED)));
    if (v128.any_true(v128.lt<T>(least, limit))) repair<T>(job, row, line, firstLane, lanes);
  }
}

function repair<T>(job: Job, row: i32, line: usize, firstLane: i32, laneNorms: usize): void {
  const norm = load<T>(address<T>(job.streamed.norms, row));
  const lanes = min(lanesOf<T>(), job.packed.count - firstLane);
  for (let lane = 0; lane < lanes; lane++) {
    const cell = address<T>(line, lane);
    if (load<T>(cell) < (norm + load<T>(address<T>(laneNorms, lane))) * <T>CANCELLED) {
      store<T>(cell, <T>directDistance<T>(job, row, int(job.packed.list, firstLane + lane)));
    }
  }
}

function directDistance<T>(job: Job, rowX: i32, rowY: i32): f64 {
  const x = job.streamed;
  const y = job.packed;
  const endX = int(x.starts, rowX + 1);
  const endY = int(y.starts, rowY + 1);
  let atX = int(x.starts, rowX);
  let atY = int(y.starts, rowY);
  let sum: f64 = 0;
  while (atX < endX || atY < endY) {
    const columnX = atX < endX ? int(x.indices, atX) : i32.MAX_VALUE;
    const columnY = atY < endY ? int(y.indices, atY) : i32.MAX_VALUE;
    let difference: f64 = 0;
    if (columnX <= columnY) difference += <f64>load<T>(address<T>(x.values, atX++));
    if (columnY <= columnX) difference -= <f64>load<T>(address<T>(y.values, atY++));
    sum += job.measure === Measure.Manhattan ? abs(difference) : difference * difference;
  }
  return sum;
}
