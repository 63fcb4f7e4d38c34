// The three passes of an SMO step. They do the arithmetic of src/backends/plain-steps.ts.
//
// The two searches have no branch: each lane keeps its best score and where it was, and the lanes are compared at the end.
// All three read whole vectors, so an array must be followed by one spare vector of memory.

import { address } from "./state";

function vectorAt<T>(array: usize, index: i32): v128 {
  return v128.load(address<T>(array, index));
}

function widthOf<T>(): i32 {
  return 16 / <i32>sizeof<T>();
}

/** Each lane's position, counting from `start`. A float64 lane holds its own twice. */
function positionsFrom<T>(start: i32): v128 {
  return i32x4.add(i32x4.splat(start), sizeof<T>() === 4 ? i32x4(0, 1, 2, 3) : i32x4(0, 0, 1, 1));
}

/** The first position at which any lane had the best score of all, or −1. */
function winner<T>(bests: v128, found: v128): i32 {
  let best = v128.pmax<T>(bests, i32x4.shuffle(bests, bests, 2, 3, 0, 1));
  if (sizeof<T>() === 4) best = v128.pmax<T>(best, i32x4.shuffle(best, best, 1, 0, 3, 2));
  // Unsigned, −1 is the last of all positions.
  let first = v128.or(found, v128.ne<T>(bests, best));
  first = i32x4.min_u(first, i32x4.shuffle(first, first, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.min_u(first, i32x4.shuffle(first, first, 1, 0, 3, 2)), 0);
}

export function steepest<T>(slopes: usize, bars: usize, sign: f64, start: i32, end: i32): i32 {
  const signs = v128.splat<T>(<T>sign);
  const ends = i32x4.splat(end);
  const stride = i32x4.splat(widthOf<T>());
  let positions = positionsFrom<T>(start);
  let bests = v128.splat<T>(-Infinity);
  let found = i32x4.splat(-1);
  let k = start;
  do {
    const given = v128.sub<T>(v128.mul<T>(signs, vectorAt<T>(slopes, k)), vectorAt<T>(bars, k));
    // Past the end, all bits are set: that is NaN, which beats nothing.
    const scores = v128.or(given, i32x4.ge_s(positions, ends));
    found = v128.bitselect(positions, found, v128.gt<T>(scores, bests));
    bests = v128.pmax<T>(bests, scores);
    positions = i32x4.add(positions, stride);
    k += widthOf<T>();
  } while (k < end);
  return inline.always(winner<T>(bests, found));
}

export function bestPartner<T>(
  slopes: usize,
  bars: usize,
  diagonal: usize,
  row: usize,
  pivot: i32,
  floor: f64,
  start: i32,
  end: i32,
): i32 {
  const base = v128.load_splat<T>(address<T>(slopes, pivot));
  const own = v128.load_splat<T>(address<T>(diagonal, pivot));
  const floors = v128.splat<T>(<T>floor);
  const ends = i32x4.splat(end);
  const stride = i32x4.splat(widthOf<T>());
  let positions = positionsFrom<T>(start);
  let bests = i32x4.splat(0);
  let found = i32x4.splat(-1);
  let k = start;
  do {
    const rises = v128.sub<T>(v128.sub<T>(vectorAt<T>(slopes, k), vectorAt<T>(bars, k)), base);
    const crosses = vectorAt<T>(row, k);
    const curvatures = v128.sub<T>(v128.add<T>(own, vectorAt<T>(diagonal, k)), v128.add<T>(crosses, crosses));
    const gains = v128.div<T>(v128.mul<T>(rises, v128.abs<T>(rises)), v128.pmax<T>(curvatures, floors));
    const scores = v128.and(gains, i32x4.gt_s(ends, positions));
    found = v128.bitselect(positions, found, v128.gt<T>(scores, bests));
    bests = v128.pmax<T>(bests, scores);
    positions = i32x4.add(positions, stride);
    k += widthOf<T>();
  } while (k < end);
  return inline.always(winner<T>(bests, found));
}

export function addDifference<T>(slopes: usize, plus: usize, minus: usize, factor: f64, length: i32): void {
  const factors = v128.splat<T>(<T>factor);
  const end = <usize>length * sizeof<T>();
  let at: usize = 0;
  do {
    const change = v128.mul<T>(factors, v128.sub<T>(v128.load(plus + at), v128.load(minus + at)));
    v128.store(slopes + at, v128.add<T>(v128.load(slopes + at), change));
    at += 16;
  } while (at < end);
}
