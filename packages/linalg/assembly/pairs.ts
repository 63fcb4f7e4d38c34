// The loops over all pairs of a streamed and a packed row. Each works a tile at a time, which stays in the L1 cache.
// Lanes never mix, so a value's bits don't depend on its neighbours or on how the range was split among threads.

import { applyExp, applyPower, applyRoot, applyTanh } from "./curves";
import { address, Curve, int, Job, LINE, lanesOf, Measure, Rows, Scratch, TILE_ROWS } from "./job";
import { fillDots, fillOverlaps, fillProducts, fillWholeDots, toDistances, toHalfDistances } from "./measures";
import { closePanel, openPanel } from "./panel";

function applyCurve<T>(job: Job, start: usize, end: usize): void {
  if (job.curve === Curve.ExpOfRoot) applyRoot<T>(start, end);
  if (job.curve === Curve.Power) applyPower<T>(start, end, job.scale, job.offset, job.degree);
  else if (job.curve === Curve.Tanh) applyTanh<T>(start, end, job.scale, job.offset);
  else if (job.curve !== Curve.None) applyExp<T>(start, end, job.scale);
}

function fillTile<T>(job: Job, first: i32, count: i32, firstLane: i32, panel: usize, scratch: Scratch): void {
  const rows = job.streamed;
  const tile = scratch.tile;
  const laneNorms = scratch.laneNorms;
  if (job.measure === Measure.Manhattan) fillOverlaps<T>(rows, first, count, panel, scratch);
  else if (job.measure === Measure.WholeDot) fillWholeDots(rows, first, count, panel, scratch);
  else if (job.measure === Measure.Product) fillProducts(rows, first, count, panel, scratch);
  else fillDots<T>(rows, first, count, panel, scratch);

  if (job.measure === Measure.Manhattan || job.measure === Measure.SquaredDistance)
    toDistances<T>(job, first, count, firstLane, scratch);
  for (let k = 0; job.curve === Curve.Gaussian && k < count; k++) {
    const norm = address<T>(rows.norms, int(rows.list, first + k));
    inline.always(toHalfDistances<T>(tile + <usize>k * LINE, norm, laneNorms));
  }
  applyCurve<T>(job, tile, tile + <usize>count * LINE);
}

function copyRows<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize): void {
  for (let k = 0, from = tile; k < count; k++, from += LINE) {
    const to = address<T>(job.out, int(job.places, first + k) + firstLane);
    for (let part: usize = 0; part < LINE; part += 32) {
      v128.store(to + part, v128.load(from + part));
      v128.store(to + part, v128.load(from + part, 16), 16);
    }
  }
}

function copyColumns<T>(job: Job, first: i32, count: i32, firstLane: i32, tile: usize): void {
  for (let lane = 0, lanes = min(lanesOf<T>(), job.packed.count - firstLane); lane < lanes; lane++) {
    let to = address<T>(job.out, int(job.places, firstLane + lane) + first);
    let from = address<T>(tile, lane);
    for (const stop = address<T>(to, count); to < stop; to += sizeof<T>(), from += LINE) store<T>(to, load<T>(from));
  }
}

/**
 * By rows, out[places[s] + p] = k(streamed s, packed p) in whole lines, for the packed rows from `start` to `end`.
 * By columns, out[places[p] + s] is the same, for the streamed rows from `start` to `end`.
 */
function pairValues<T>(job: Job, scratch: Scratch, start: i32, end: i32): void {
  const byRows = job.byRows;
  const lastLane = byRows ? end : job.packed.count;
  const last = byRows ? job.streamed.count : end;
  for (let firstLane = byRows ? start : 0; firstLane < lastLane; firstLane += lanesOf<T>()) {
    const panel = openPanel<T>(job, firstLane, scratch);
    for (let first = byRows ? 0 : start; first < last; first += TILE_ROWS) {
      const count = min(TILE_ROWS, last - first);
      fillTile<T>(job, first, count, firstLane, panel, scratch);
      if (byRows) copyRows<T>(job, first, count, firstLane, scratch.tile);
      else copyColumns<T>(job, first, count, firstLane, scratch.tile);
    }
    closePanel<T>(job, firstLane, scratch);
  }
}

/** out[p × outputs + o] = Σₛ weights[o, s] · k(streamed s, packed p), for the packed rows from `start` to `end`. */
function pairSums<T>(job: Job, scratch: Scratch, start: i32, end: i32): void {
  const outputs = job.weights.count;
  for (let firstLane = start; firstLane < end; firstLane += lanesOf<T>()) {
    const lanes = min(lanesOf<T>(), end - firstLane);
    const panel = openPanel<T>(job, firstLane, scratch);
    memory.fill(scratch.totals, 0, <usize>(outputs * lanesOf<T>()) * 8);
    memory.copy(scratch.cursors, job.weights.starts, <usize>outputs * 4);
    for (let first = 0; first < job.streamed.count; first += TILE_ROWS) {
      const count = min(TILE_ROWS, job.streamed.count - first);
      fillTile<T>(job, first, count, firstLane, panel, scratch);
      addTile<T>(job.weights, first, first + count, scratch);
    }
    for (let lane = 0; lane < lanes; lane++) {
      for (let output = 0; output < outputs; output++) {
        const total = load<f64>(address<f64>(scratch.totals, output * lanesOf<T>() + lane));
        store<f64>(address<f64>(job.out, (firstLane + lane) * outputs + output), total);
      }
    }
    closePanel<T>(job, firstLane, scratch);
  }
}

/** Adds the tile's weighted lines to each output's float64 totals. A cursor marks how far its weights are used up. */
function addTile<T>(weights: Rows, first: i32, end: i32, scratch: Scratch): void {
  const indices = weights.indices;
  const values = weights.values;
  const lineZero = scratch.tile - <usize>first * LINE;
  for (let output = 0; output < weights.count; output++) {
    const stop = int(weights.starts, output + 1);
    let at = int(scratch.cursors, output);
    if (at === stop || int(indices, at) >= end) continue;
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    let s7 = s0;
    do {
      const weight = v128.load_splat<T>(address<T>(values, at));
      const line = lineZero + <usize>int(indices, at) * LINE;
      s0 = v128.add<T>(s0, v128.mul<T>(weight, v128.load(line, 0)));
      s1 = v128.add<T>(s1, v128.mul<T>(weight, v128.load(line, 16)));
      s2 = v128.add<T>(s2, v128.mul<T>(weight, v128.load(line, 32)));
      s3 = v128.add<T>(s3, v128.mul<T>(weight, v128.load(line, 48)));
      // Only to spare registers, as in fillLines.
      if (line === 0) break;
      s4 = v128.add<T>(s4, v128.mul<T>(weight, v128.load(line, 64)));
      s5 = v128.add<T>(s5, v128.mul<T>(weight, v128.load(line, 80)));
      s6 = v128.add<T>(s6, v128.mul<T>(weight, v128.load(line, 96)));
      s7 = v128.add<T>(s7, v128.mul<T>(weight, v128.load(line, 112)));
    } while (++at < stop && int(indices, at) < end);
    store<i32>(address<i32>(scratch.cursors, output), at);
    let total = address<f64>(scratch.totals, output * lanesOf<T>());
    total = inline.always(addWidened<T>(total, s0));
    total = inline.always(addWidened<T>(total, s1));
    total = inline.always(addWidened<T>(total, s2));
    total = inline.always(addWidened<T>(total, s3));
    total = inline.always(addWidened<T>(total, s4));
    total = inline.always(addWidened<T>(total, s5));
    total = inline.always(addWidened<T>(total, s6));
    inline.always(addWidened<T>(total, s7));
  }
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

export function pairValues32(job: Job, scratch: Scratch, start: i32, end: i32): void {
  pairValues<f32>(job, scratch, start, end);
}

export function pairValues64(job: Job, scratch: Scratch, start: i32, end: i32): void {
  pairValues<f64>(job, scratch, start, end);
}

export function pairSums32(job: Job, scratch: Scratch, start: i32, end: i32): void {
  pairSums<f32>(job, scratch, start, end);
}

export function pairSums64(job: Job, scratch: Scratch, start: i32, end: i32): void {
  pairSums<f64>(job, scratch, start, end);
}
