/** Few rows are shuffled one by one. Beyond this many, fetching a row from memory costs more than its arithmetic. */
const FEW_ROWS = 8192;
const RUN = 16;

/** Many rows are shuffled in short runs of neighbours, which the processor fetches together. Each seed cuts other runs. */
export function shuffle(rows: Int32Array, seed: number, order: Int32Array): void {
  const count = rows.length;
  const run = count > FEW_ROWS ? RUN : 1;
  const lead = seed % run;
  const runs = Math.floor((count - lead) / run);
  const end = lead + runs * run;
  // The rows on either side of the whole runs come last.
  order.set(rows.subarray(end), runs * run);
  order.set(rows.subarray(0, lead), count - lead);
  // Fisher and Yates's shuffle, inside out, on the high bits of a linear congruential generator.
  for (let k = 0, state = seed; k < runs; k++) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const other = Math.floor(state * 2 ** -32 * (k + 1));
    for (let j = 0; j < run; j++) {
      order[k * run + j] = order[other * run + j];
      order[other * run + j] = rows[lead + k * run + j];
    }
  }
}

export function keepUnsettled(rows: Int32Array, isSettled: Int32Array, kept: Int32Array): number {
  let count = 0;
  for (let k = 0; k < rows.length; k++) {
    kept[count] = rows[k];
    count += 1 - isSettled[rows[k]];
  }
  return count;
}
