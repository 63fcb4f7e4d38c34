// Lays out a coordinate descent problem for assembly/coordinates.ts.

import { ROWS_PER_CALL, type WasmRows } from "./wasm-rows.js";

/** The fields of the loop's state, in its order. */
const SCALARS = [
  "total",
  "alongMean",
  "gap",
  "worst",
  "anchor",
  "rho",
  "settledAt",
  "epsilon",
  "softness",
  "isSigned",
  "meanNorm",
] as const;
const VECTORS = ["targets", "costs", "lower", "upper", "norms", "meanDots", "beta", "sum"] as const;

export type SweepScalars = Record<(typeof SCALARS)[number], number>;
export type SweepArrays = Readonly<Record<(typeof VECTORS)[number], Float64Array>>;

export interface Sweeper {
  /** Copies of the given arrays, which the loop changes. */
  readonly beta: Float64Array;
  readonly sum: Float64Array;
  readonly isSettled: Uint8Array;
  /** Steps through `order`, and returns the scalars as it left them. */
  sweep(order: Int32Array, scalars: SweepScalars): Pick<SweepScalars, "total" | "alongMean" | "gap" | "worst">;
  release(): void;
}

export function createSweeper(rows: WasmRows, given: SweepArrays): Sweeper {
  const { length } = given.beta;
  const vectors = Object.fromEntries(VECTORS.map((name) => [name, ["f64", given[name].length] as const]));
  const layout = { ...vectors, isSettled: ["u8", length], order: ["i32", length] } as const;
  const { address, scalars: state, arrays, release } = rows.allocate(SCALARS.length, layout);
  const { isSettled, order } = arrays;
  const copies = arrays as unknown as SweepArrays;
  for (const name of VECTORS) copies[name].set(given[name]);
  return {
    beta: copies.beta,
    sum: copies.sum,
    isSettled,
    sweep(rowsInOrder, scalars) {
      order.set(rowsInOrder);
      for (let k = 0; k < SCALARS.length; k++) state[k] = scalars[SCALARS[k]];
      for (let start = 0; start < rowsInOrder.length; start += ROWS_PER_CALL) {
        rows.functions.sweepCoordinates(
          rows.address,
          address,
          start,
          Math.min(start + ROWS_PER_CALL, rowsInOrder.length),
        );
      }
      return { total: state[0], alongMean: state[1], gap: state[2], worst: state[3] };
    },
    release,
  };
}
