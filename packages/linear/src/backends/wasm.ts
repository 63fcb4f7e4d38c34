// WebAssembly does the passes that read the rows most often, and the plain loops do the rest.

import type { StoredRows } from "../rows.js";
import type { RowLoops, SgdArrays, SgdScalars, SweepArrays, Sweeper } from "./backend.js";
import { plainLinear } from "./plain.js";
import { ROWS_PER_CALL, WasmRows } from "./wasm-rows.js";

/** In the order of the fields of `Sweep` in assembly/coordinates.ts. */
const SWEEP_CHANGED = ["total", "alongMean", "gap", "worst"] as const;
const SWEEP_FIXED = ["anchor", "rho", "settledAt", "epsilon", "softness", "isSigned", "meanNorm"] as const;
const SWEEP_SCALARS = [...SWEEP_CHANGED, ...SWEEP_FIXED];
const SWEEP_VECTORS = ["targets", "costs", "norms", "meanDots", "beta", "sum"] as const;

/** In the order of the fields of `Learner` in assembly/sgd.ts. */
const SGD_SCALARS = [
  ...["scale", "scaleSum", "intercept", "interceptSum", "mass", "seen"],
  ...["total", "alongMean", "correctionTotal", "correctionAlongMean"],
  ...["lambda", "rowNorm", "meanNorm", "epochWeight"],
  ...["interceptShare", "interceptStep", "smallScale", "loss", "schedule"],
] as const;
const SGD_CHANGED = ["v", "correction", "dualSums"] as const;
const SGD_VECTORS = [...SGD_CHANGED, "targets", "weights", "norms", "meanDots"] as const;

/** It is the plain back end where WebAssembly is absent, or the rows are too many to copy. */
export function wasmLinear(stored: StoredRows): RowLoops {
  const plain = plainLinear(stored);
  const rows = WasmRows.open(stored);
  if (!rows) return plain;
  return {
    ...plain,
    backend: "wasm",
    gramCost: 1 / 2,
    multiply: (listed, v, shift, out) => rows.multiply(listed, v, shift, out),
    addRows: (listed, factors, v) => rows.addRows(listed, factors, v),
    sweeper: (arrays) => sweeper(rows, arrays),
    learn: (scalars, arrays, order) => learn(rows, scalars, arrays, order),
    release: () => rows.release(),
  };
}

function sweeper(rows: WasmRows, given: SweepArrays): Sweeper {
  const { length } = given.beta;
  const vectors = Object.fromEntries(SWEEP_VECTORS.map((name) => [name, ["f64", given[name].length] as const]));
  const state = rows.allocate(SWEEP_SCALARS.length, { ...vectors, isSettled: ["i32", length], order: ["i32", length] });
  const arrays = state.arrays as unknown as SweepArrays;
  for (const name of SWEEP_VECTORS) arrays[name].set(given[name]);
  return {
    arrays,
    sweep(order, scalars): void {
      state.arrays.order.set(order);
      for (let k = 0; k < SWEEP_SCALARS.length; k++) state.scalars[k] = scalars[SWEEP_SCALARS[k]];
      for (let start = 0; start < order.length; start += ROWS_PER_CALL) {
        const end = Math.min(start + ROWS_PER_CALL, order.length);
        rows.functions.sweepCoordinates(rows.address, state.address, start, end);
      }
      for (let k = 0; k < SWEEP_CHANGED.length; k++) scalars[SWEEP_CHANGED[k]] = state.scalars[k];
    },
    release: state.release,
  };
}

function learn(rows: WasmRows, scalars: SgdScalars, given: SgdArrays, order: Int32Array): number {
  const vectors = Object.fromEntries(SGD_VECTORS.map((name) => [name, ["f64", given[name].length] as const]));
  const state = rows.allocate(SGD_SCALARS.length, { ...vectors, order: ["i32", order.length] });
  const copies = state.arrays as unknown as SgdArrays;
  for (const name of SGD_VECTORS) copies[name].set(given[name]);
  state.arrays.order.set(order);
  state.scalars.set(SGD_SCALARS.map((name) => scalars[name]));
  let done = 0;
  while (done < order.length && state.scalars[0] >= scalars.smallScale)
    done = rows.functions.learnRows(rows.address, state.address, done, Math.min(done + ROWS_PER_CALL, order.length));
  for (const [k, name] of SGD_SCALARS.entries()) scalars[name] = state.scalars[k];
  for (const name of SGD_CHANGED) given[name].set(copies[name]);
  state.release();
  return done;
}
