// A panel holds 32 rows (16 in float64) transposed, one lane each, with a line only for the columns they use:
//
//   slots[column] ──► byte offset of its line        line 0   0    0    0  …  0     every unused column
//                                                    line 1   a₇   b₇   0  …  z₇    column 7
//                                                    line 2   0    b₉₀  0  …  0     column 90
//
// So one stored value of another row, broadcast, meets all the lanes in eight vector operations.

import { address, int, LINE, lanesOf, Rows, Scratch } from "./job";

/** Packs `count` rows from position `first`, and returns the offset of the last line used. */
export function pack<T>(rows: Rows, first: i32, count: i32, scratch: Scratch): usize {
  const slots = scratch.slots;
  const indices = rows.indices;
  const values = rows.values;
  let last: usize = 0;
  for (let lane = 0; lane < count; lane++) {
    const row = int(rows.list, first + lane);
    const cell = address<T>(scratch.panel, lane);
    for (let at = int(rows.starts, row), end = int(rows.starts, row + 1); at < end; at++) {
      const slot = address<u32>(slots, int(indices, at));
      const known = load<usize>(slot);
      // Without a branch, which would be mispredicted at every new column.
      const isNew = <usize>(known === 0);
      last += isNew * LINE;
      const line = known | (last & (0 - isNew));
      store<usize>(slot, line);
      store<T>(cell + line, load<T>(address<T>(values, at)));
    }
    store<T>(address<T>(scratch.laneNorms, lane), load<T>(address<T>(rows.norms, row)));
  }
  for (let lane = count; lane < lanesOf<T>(); lane++) store<T>(address<T>(scratch.laneNorms, lane), 0);
  return last;
}

export function unpack(rows: Rows, first: i32, count: i32, last: usize, scratch: Scratch): void {
  const slots = scratch.slots;
  const indices = rows.indices;
  for (let lane = 0; lane < count; lane++) {
    const row = int(rows.list, first + lane);
    for (let at = int(rows.starts, row), end = int(rows.starts, row + 1); at < end; at++) {
      store<usize>(address<u32>(slots, int(indices, at)), 0);
    }
  }
  for (let at = scratch.panel + LINE, end = at + last; at < end; at += 32) {
    v128.store(at, i32x4.splat(0));
    v128.store(at, i32x4.splat(0), 16);
  }
}
