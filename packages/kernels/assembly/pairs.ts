// The loops over all pairs of a streamed and a packed row. Each works a tile at a time, which stays in the L1 cache.
// Lanes never mix, so a value's bits don't depend on its neighbours or on how the range was split among threads.

import { applyExp, applyPower, applyRoot, applyTanh } from "./curves";
import { toDistances, toHalfDistances } from "./distances";
import { address, Curve, int, Job, LINE, lanesOf, Measure, Scratch, TILE_ROWS } from "./job";
import { fillDots, fillInt16Dots, fillOverlaps, fillProducts } from "./measures";
import { closePanel, openPanel } from "./panel";

/** The kernel between `count` streamed rows and the open panel. */
function fillTile<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize, scratch: Scratch): void {
  if (job.measure === Measure.Manhattan) fillOverlaps<T>(job, first, count, tile, scratch);
  else if (job.measure === Measure.Int16Dot) fillInt16Dots(job, first, count, tile, scratch);
  else if (job.measure === Measure.Product) fillProducts(job, first, count, tile, scratch);
  else fillDots<T>(job, first, count, tile, scratch);

  if (job.measure === Measure.Manhattan || job.measure === Measure.SquaredDistance)
    toDistances<T>(job, first, count, firstLane, tile, scratch.laneNorms);
  if (job.curve === Curve.Gaussian) toHalfDistances<T>(job, first, count, tile, scratch.laneNorms);

  const end = tile + <usize>count * job.line;
  if (job.curve === Curve.ExpOfRoot) applyRoot<T>(tile, end);
  if (job.curve === Curve.Power) applyPower<T>(tile, end, job.scale, job.offset, job.degree);
  else if (job.curve === Curve.Tanh) applyTanh<T>(tile, end, job.scale, job.offset);
  else if (job.curve !== Curve.None) applyExp<T>(tile, end, job.scale);
}

function copyRows<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize): void {
  const bytes = <usize>min(lanesOf<T>(job), job.packed.count - firstLane) * sizeof<T>();
  for (let k = 0, from = tile; k < count; k++, from += job.line) {
    const to = address<T>(job.out, int(job.places, first + k) + firstLane);
    let at: usize = 0;
    for (; at + 32 <= bytes; at += 32) {
      v128.store(to + at, v128.load(from + at));
      v128.store(to + at, v128.load(from + at, 16), 16);
    }
    for (; at < bytes; at += sizeof<T>()) store<T>(to + at, load<T>(from + at));
  }
}

function copyColumns<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize): void {
  const step = job.line;
  for (let lane = 0, lanes = min(lanesOf<T>(job), job.packed.count - firstLane); lane < lanes; lane++) {
    let to = address<T>(job.out, int(job.places, firstLane + lane) + first);
    let from = address<T>(tile, lane);
    for (const stop = address<T>(to, count); to < stop; to += sizeof<T>(), from += step) store<T>(to, load<T>(from));
  }
}

/**
 * out[places[s] + p] = K(streamed s, packed p), or transposed, out[places[p] + s]. A task is one panel with
 * `rowsPerTask` streamed rows.
 */
function block<T>(job: Job, scratch: Scratch, start: i32, end: i32): void {
  const tasksPerPanel = (job.streamed.count + job.rowsPerTask - 1) / job.rowsPerTask;
  for (let task = start; task < end; task++) {
    const firstLane = (task / tasksPerPanel) * lanesOf<T>(job);
    const from = (task % tasksPerPanel) * job.rowsPerTask;
    const to = min(from + job.rowsPerTask, job.streamed.count);
    if (task === start || from === 0) openPanel<T>(job, firstLane, scratch);
    for (let first = from; first < to; first += TILE_ROWS) {
      const count = min(TILE_ROWS, to - first);
      fillTile<T>(job, first, count, firstLane, scratch.tile, scratch);
      if (job.isTransposed) copyColumns<T>(job, first, count, firstLane, scratch.tile);
      else copyRows<T>(job, first, count, firstLane, scratch.tile);
    }
    if (task === end - 1 || to === job.streamed.count) closePanel<T>(job, firstLane, scratch);
  }
}

/**
 * out[p × outputs + o] = places[o] + Σₛ weights[o, s] · K(streamed s, packed p), for the panels from `start` to `end`.
 * One output with every weight is summed tile by tile. Several share a table of all the streamed rows' values.
 */
function sums<T>(job: Job, scratch: Scratch, start: i32, end: i32): void {
  const weights = job.weights;
  const outputs = weights.count;
  const size = job.streamed.count;
  const hasTable = outputs > 1 || int(weights.starts, 1) < size;
  for (let panel = start; panel < end; panel++) {
    const firstLane = panel * lanesOf<T>(job);
    const lanes = min(lanesOf<T>(job), job.packed.count - firstLane);
    openPanel<T>(job, firstLane, scratch);
    for (let first = 0; hasTable && first < size; first += TILE_ROWS) {
      fillTile<T>(job, first, min(TILE_ROWS, size - first), firstLane, scratch.tile + <usize>first * job.line, scratch);
    }
    for (let output = 0; output < outputs; output++) {
      for (let lane = 0; lane < lanes; lane += 2) v128.store(address<f64>(scratch.totals, lane), i32x4.splat(0));
      for (let at = int(weights.starts, output), stop = int(weights.starts, output + 1); at < stop; at += TILE_ROWS) {
        const count = min(TILE_ROWS, stop - at);
        if (!hasTable) fillTile<T>(job, at, count, firstLane, scratch.tile, scratch);
        addLines<T>(job, at, at + count, scratch.tile - (hasTable ? 0 : <usize>at * job.line), scratch.totals);
      }
      const offset = job.places ? load<f64>(address<f64>(job.places, output)) : 0;
      for (let lane = 0; lane < lanes; lane++) {
        const total = load<f64>(address<f64>(scratch.totals, lane));
        store<f64>(address<f64>(job.out, (firstLane + lane) * outputs + output), total + offset);
      }
    }
    closePanel<T>(job, firstLane, scratch);
  }
}

/** Adds a run of weighted lines to the lanes' float64 totals. */
function addLines<T>(job: Job, start: i32, end: i32, lineZero: usize, totals: usize): void {
  const indices = job.weights.indices;
  const values = job.weights.values;
  const step = job.line;
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (let at = start; at < end; at++) {
    const weight = v128.load_splat<T>(address<T>(values, at));
    const line = lineZero + <usize>int(indices, at) * step;
    s0 = v128.add<T>(s0, v128.mul<T>(weight, v128.load(line, 0)));
    s1 = v128.add<T>(s1, v128.mul<T>(weight, v128.load(line, 16)));
    if (step < LINE) continue;
    s2 = v128.add<T>(s2, v128.mul<T>(weight, v128.load(line, 32)));
    s3 = v128.add<T>(s3, v128.mul<T>(weight, v128.load(line, 48)));
    s4 = v128.add<T>(s4, v128.mul<T>(weight, v128.load(line, 64)));
    s5 = v128.add<T>(s5, v128.mul<T>(weight, v128.load(line, 80)));
    s6 = v128.add<T>(s6, v128.mul<T>(weight, v128.load(line, 96)));
    s7 = v128.add<T>(s7, v128.mul<T>(weight, v128.load(line, 112)));
  }
  totals = inline.always(addWidened<T>(totals, s0));
  totals = inline.always(addWidened<T>(totals, s1));
  if (step < LINE) return;
  totals = inline.always(addWidened<T>(totals, s2));
  totals = inline.always(addWidened<T>(totals, s3));
  totals = inline.always(addWidened<T>(totals, s4));
  totals = inline.always(addWidened<T>(totals, s5));
  totals = inline.always(addWidened<T>(totals, s6));
  inline.always(addWidened<T>(totals, s7));
}

/** Adds a vector's lanes to the float64 values at `total`, and returns the address after them. */
function addWidened<T>(total: usize, sum: v128): usize {
  if (sizeof<T>() === 8) {
    v128.store(total, f64x2.add(v128.load(total), sum));
    return total + 16;
  }
  v128.store(total, f64x2.add(v128.load(total), f64x2.promote_low_f32x4(sum)));
  v128.store(total, f64x2.add(v128.load(total, 16), f64x2.promote_low_f32x4(i64x2.shuffle(sum, sum, 1, 1))), 16);
  return total + 32;
}

export function block32(job: Job, scratch: Scratch, start: i32, end: i32): void {
  block<f32>(job, scratch, start, end);
}

export function block64(job: Job, scratch: Scratch, start: i32, end: i32): void {
  block<f64>(job, scratch, start, end);
}

export function sums32(job: Job, scratch: Scratch, start: i32, end: i32): void {
  sums<f32>(job, scratch, start, end);
}

export function sums64(job: Job, scratch: Scratch, start: i32, end: i32): void {
  sums<f64>(job, scratch, start, end);
}
