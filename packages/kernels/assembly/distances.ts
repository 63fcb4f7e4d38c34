// Turns a tile of dot products or overlaps into distances, in place.

import { address, indicesOf, int, Job, LINE, lanesOf, Measure } from "./job";

/** A distance below this share of ‖x‖ + ‖y‖ has lost ten bits or more to cancellation. */
const CANCELLED: f64 = 1.0 / 1024;

/** From x·y to ½‖x − y‖², given half of each squared norm. It is for rows too short to cancel much. */
export function toHalfDistances<T>(job: Job, first: i32, count: i32, tile: usize, lanes: usize): void {
  const list = job.streamed.list;
  const norms = job.streamed.norms;
  const step = job.line;
  for (let k = 0, line = tile; k < count; k++, line += step) {
    const norm = v128.load_splat<T>(address<T>(norms, int(list, first + k)));
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 0)), v128.load(line, 0)), 0);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 16)), v128.load(line, 16)), 16);
    if (step < LINE) continue;
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 32)), v128.load(line, 32)), 32);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 48)), v128.load(line, 48)), 48);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 64)), v128.load(line, 64)), 64);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 80)), v128.load(line, 80)), 80);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 96)), v128.load(line, 96)), 96);
    v128.store(line, v128.sub<T>(v128.add<T>(norm, v128.load(lanes, 112)), v128.load(line, 112)), 112);
  }
}

/** distance = ‖x‖ + ‖y‖ − 2·tile, worked out again from differences wherever that cancels. */
export function toDistances<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize, lanes: usize): void {
  const list = job.streamed.list;
  const norms = job.streamed.norms;
  const step = job.line;
  for (let k = 0, line = tile; k < count; k++, line += step) {
    const row = int(list, first + k);
    const norm = v128.load_splat<T>(address<T>(norms, row));
    let least = v128.splat<T>(Infinity);
    for (let part: usize = 0; part < step; part += 16) {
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
  const lanes = min(lanesOf<T>(job), job.packed.count - firstLane);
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
  const indicesX = indicesOf(job, x, rowX);
  const indicesY = indicesOf(job, y, rowY);
  const endX = int(x.starts, rowX + 1);
  const endY = int(y.starts, rowY + 1);
  let atX = int(x.starts, rowX);
  let atY = int(y.starts, rowY);
  let sum: f64 = 0;
  while (atX < endX || atY < endY) {
    const columnX = atX < endX ? int(indicesX, atX) : i32.MAX_VALUE;
    const columnY = atY < endY ? int(indicesY, atY) : i32.MAX_VALUE;
    let difference: f64 = 0;
    if (columnX <= columnY) difference += <f64>load<T>(address<T>(x.values, atX++));
    if (columnY <= columnX) difference -= <f64>load<T>(address<T>(y.values, atY++));
    sum += job.measure === Measure.Manhattan ? abs(difference) : difference * difference;
  }
  return sum;
}
