// How long the device takes to answer, and so which fits it suits.

import { Commands } from "./commands.js";
import type { Connection } from "./connection.js";

/**
 * Each round of a fit waits for one answer. On two cores WebAssembly does a round's work for about 2,000 rows in a
 * millisecond (gen200: 378 round trips, 16 s in machine code, and 2.2 times that). The wait should take half as long.
 */
const ROWS_FOR_EACH_MS = 4000;

/** In milliseconds. It is the median of three, since the first may be slowed by setting up, or come just before a poll. */
export async function measureRoundTrip(connection: Connection): Promise<number> {
  const commands = new Commands(connection, undefined);
  const times: number[] = [];
  try {
    const word = commands.buffer("word", 4);
    while (times.length < 3) {
      const started = performance.now();
      await commands.read([[word, 4]], () => {});
      times.push(performance.now() - started);
    }
  } finally {
    commands.release();
  }
  return times.sort((a, b) => a - b)[1];
}

/** The fewest rows whose fit would not spend much of its time waiting. */
export function rowsWorthWaiting(roundTripMs: number): number {
  return Math.ceil(ROWS_FOR_EACH_MS * roundTripMs);
}
