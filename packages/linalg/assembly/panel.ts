// A panel holds 32 rows (16 in float64) transposed, one lane each, with a line only for the columns they use:
//
//   slots[column] ──► byte offset of its line        line 0   0    0    0  …  0     every unused column
//                                                    line 1   a₇   b₇   0  …  z₇    column 7
//                                                    line 2   0    b₉₀  0  …  0     column 90
//
// So one stored value of another row, broadcast, meets all the lanes in eight vector operations.
//
// Rows that use most of the columns can be packed once and for all, each column with a line of its own.

import { address, int, Job, LINE, lanesOf, Measure, Rows, Scratch } from "./job";

function pack<T>(rows: Rows, first: i32, panel: usize, scratch: Scratch): void {
  const slots = scratch.slots;
  const indices = rows.indices;
  const values = rows.values;
  let last: usize = 0;
  for (let lane = 0, count = min(lanesOf<T>(), rows.count - first); lane < count; lane++) {
    const row = int(rows.list, first + lane);
    const cell = address<T>(panel, lane);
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

/** Returns the panel of the packed rows from position `first`, and puts their norms in `laneNorms`. */
export function openPanel<T>(job: Job, first: i32, scratch: Scratch): usize {
  const rows = job.packed;
  if (job.panels) {
    for (let part: usize = 0; part < LINE; part += 16)
      v128.store(scratch.laneNorms + part, v128.load(address<T>(rows.norms, first) + part));
    return job.panels + <usize>(first / lanesOf<T>()) * job.panelBytes;
  }
  for (let lane = 0; lane < lanesOf<T>(); lane++) {
    const norm = first + lane < rows.count ? load<T>(address<T>(rows.norms, int(rows.list, first + lane))) : 0;
    store<T>(address<T>(scratch.laneNorms, lane), norm);
  }
  pack<T>(rows, first, scratch.panel, scratch);
  return scratch.panel;
}

/** Leaves the slots 0, and the lines 0, or 1 where they hold factors. */
export function closePanel<T>(job: Job, first: i32, scratch: Scratch): void {
  if (job.panels) return;
  const rows = job.packed;
  const slots = scratch.slots;
  const indices = rows.indices;
  if (job.cols <= 512) memory.fill(slots, 0, <usize>job.cols * 4);
  else {
    for (let k = first, stop = min(first + lanesOf<T>(), rows.count); k < stop; k++) {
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

/** Fills the job's standing panels, which must be blank, with each column's slot already set. */
export function packAll(job: Job, scratch: Scratch, bytesPerValue: i32): void {
  const lanes = <i32>LINE / bytesPerValue;
  for (let first = 0, panel = job.panels; first < job.packed.count; first += lanes, panel += job.panelBytes) {
    if (bytesPerValue === 4) pack<f32>(job.packed, first, panel, scratch);
    else pack<f64>(job.packed, first, panel, scratch);
  }
}
