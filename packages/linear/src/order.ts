import { type Random, range } from "@svm/linalg";

/** Few rows are shuffled one by one. Beyond this many, fetching a row from memory costs more than its arithmetic. */
const FEW_ROWS = 8192;
const RUN = 16;

/**
 * `rows` in a random order. Many rows are shuffled in short runs of neighbours, which the processor fetches together.
 * The runs are cut anew each time.
 */
export function shuffled(rows: Int32Array, random: Random): Int32Array {
  if (rows.length <= FEW_ROWS) return random.shuffle(rows.slice());
  const lead = random.integer(RUN);
  return joinRuns(rows, random.shuffle(range(Math.ceil((rows.length + lead) / RUN))), lead);
}

function joinRuns(rows: Int32Array, runs: Int32Array, lead: number): Int32Array {
  const order = new Int32Array(rows.length);
  for (let k = 0, to = 0; k < runs.length; k++) {
    const start = runs[k] * RUN - lead;
    for (let from = Math.max(start, 0), end = Math.min(start + RUN, rows.length); from < end; from++)
      order[to++] = rows[from];
  }
  return order;
}
