// A panel holds 32 rows (16 in float64) transposed, one lane each, with a line only for the columns they use:
//
//   slots[column] ──► byte offset of its line        line 0   0    0    0  …  0     every unused column
//                                                    line 1   a₇   b₇   0  …  z₇    column 7
//                                                    line 2   0    b₉₀  0  …  0     column 90
//
// So one stored value of another row, broadcast, meets all the lanes in eight vector operations.
// For dense rows, column j is always in line j + 1.

import { address, int, Job, LINE, lanesOf, Measure, Rows, Scratch } from "./job";

function packSparse<T>(rows: Rows, first: i32, count: i32, scratch: Scratch): void {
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
  }
  scratch.lastLine = last;
}

function packDense<T>(rows: Rows, first: i32, count: i32, cols: i32, panel: usize): void {
  for (let lane = 0; lane < count; lane++) {
    let from = address<T>(rows.values, int(rows.starts, int(rows.list, first + lane)));
    let to = address<T>(panel + LINE, lane);
    for (const end = address<T>(from, cols); from < end; from += sizeof<T>(), to += LINE) store<T>(to, load<T>(from));
  }
}

/** Packs the rows from position `first`, and puts their norms in `laneNorms`. */
export function openPanel<T>(job: Job, first: i32, scratch: Scratch): void {
  const rows = job.packed;
  const count = min(lanesOf<T>(job), rows.count - first);
  for (let lane = 0; lane < lanesOf<T>(job); lane++) {
    const norm = lane < count ? load<T>(address<T>(rows.norms, int(rows.list, first + lane))) : 0;
    store<T>(address<T>(scratch.laneNorms, lane), norm);
  }
  if (job.isDense) packDense<T>(rows, first, count, job.cols, scratch.panel);
  else packSparse<T>(rows, first, count, scratch);
}

/** Leaves the slots of sparse rows 0, and their lines 0, or 1 where they hold factors. */
export function closePanel<T>(job: Job, first: i32, scratch: Scratch): void {
  if (job.isDense) return;
  const rows = job.packed;
  const slots = scratch.slots;
  const indices = rows.indices;
  if (job.cols <= 512) memory.fill(slots, 0, <usize>job.cols * 4);
  else {
    for (let k = first, stop = min(first + lanesOf<T>(job), rows.count); k < stop; k++) {
      const row = int(rows.list, k);
      for (let at = int(rows.starts, row), end = int(rows.starts, row + 1); at < end; at++)
        store<usize>(address<u32>(slots, int(indices, at)), 0);
    }
  }
  const blank = f32x4.splat(job.measure === Measure.Product ? 1 : 0);
  for (let at = scratch.panel + LINE, end = at + scratch.lastLine; at < end; at += 32) {
    v128.store(at, blank);
    v128.store(at, blank, 16);
  }
}
