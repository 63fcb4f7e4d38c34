// Lays out an epoch of SGD for assembly/sgd.ts.

import { ROWS_PER_CALL, type WasmRows } from "./wasm-rows.js";

/** The fields of the loop's state, in its order. It changes the first ten. */
const SCALARS = [
  ...["scale", "scaleSum", "intercept", "interceptSum", "mass", "seen"],
  ...["total", "alongMean", "correctionTotal", "correctionAlongMean"],
  ...[
    "lambda",
    "rowNorm",
    "meanNorm",
    "epochWeight",
    "interceptShare",
    "interceptStep",
    "smallScale",
    "loss",
    "schedule",
  ],
] as const;
const CHANGED = ["v", "correction", "dualSums"] as const;
const FIXED = ["targets", "weights", "norms", "meanDots"] as const;

export type SgdScalars = Record<(typeof SCALARS)[number], number>;
type SgdArrays = Readonly<Record<(typeof CHANGED | typeof FIXED)[number], Float64Array>>;

/** Learns from `order` until it ends or the scale gets small. It updates `scalars` and `given`, and returns how many rows it took. */
export function learnInWasm(rows: WasmRows, scalars: SgdScalars, given: SgdArrays, order: Int32Array): number {
  const vectors = Object.fromEntries(
    [...CHANGED, ...FIXED].map((name) => [name, ["f64", given[name].length] as const]),
  );
  const state = rows.allocate(SCALARS.length, { ...vectors, order: ["i32", order.length] });
  const copies = state.arrays as unknown as SgdArrays;
  for (const name of [...CHANGED, ...FIXED]) copies[name].set(given[name]);
  state.arrays.order.set(order);
  state.scalars.set(SCALARS.map((name) => scalars[name]));
  let done = 0;
  while (done < order.length && state.scalars[0] >= scalars.smallScale)
    done = rows.functions.learnRows(rows.address, state.address, done, Math.min(done + ROWS_PER_CALL, order.length));
  for (const [k, name] of SCALARS.entries()) scalars[name] = state.scalars[k];
  for (const name of CHANGED) given[name].set(copies[name]);
  state.release();
  return done;
}
