import { SVC } from "@svm/core";
import { generate } from "../generate.js";
import { timed } from "../statistics.js";
import { figure, printTable } from "../table.js";

/** Two multiplications and two additions of four lanes in a cycle, as most processors can with 128-bit vectors. */
const PEAK_PER_CYCLE = 8;
const TRIES = 7;

const MULTIPLY_CYCLES = 3;

/** From a chain of integer multiplications, each of which waits for the last. The loop's own work hides behind them. */
function cyclesPerSecond(): number {
  const steps = 2e7;
  const [, seconds] = timed(() => squareRepeatedly(3, steps));
  return (4 * MULTIPLY_CYCLES * steps) / seconds;
}

function squareRepeatedly(value: number, steps: number): number {
  for (let step = 0; step < steps; step++) {
    value = Math.imul(value, value);
    value = Math.imul(value, value);
    value = Math.imul(value, value);
    value = Math.imul(value, value);
  }
  return value;
}

/** Prediction from long dense rows on one thread, which is nearly all inner loop. It takes the best of several tries. */
export async function peakSuite(): Promise<void> {
  const { X, y } = generate({ rows: 4000, cols: 128, stored: 128, classes: 2 }, 2);
  const model = new SVC({ threads: 1, precision: "f32" }).fit(X, y);
  const work = X.values.length * model.supportIndices.length;
  const best = (measure: () => number): number => Math.max(...Array.from({ length: TRIES }, measure));
  const [reached, clock] = [best(() => work / timed(() => model.predict(X))[1]), best(cyclesPerSecond)];
  const share = `${((100 * reached) / (PEAK_PER_CYCLE * clock)).toFixed(0)}%`;
  printTable(
    "The inner loop",
    ["10⁹ multiply-adds a second", "GHz", "share of the 128-bit peak"],
    [[figure(reached / 1e9), figure(clock / 1e9), share]],
  );
}
