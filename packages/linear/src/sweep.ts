// Lays out a coordinate descent problem for assembly/index.ts.

import { bytesOf, WasmHeap } from "@svm/linalg/internal";
import { PROGRAM } from "./generated/wasm.js";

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
const INDICES = ["indptr", "indices"] as const;
const VECTORS = ["values", "targets", "costs", "lower", "upper", "norms", "meanDots", "beta", "sum"] as const;

/** The engine optimises a loop only between calls. */
const ROWS_PER_CALL = 512;

export type SweepScalars = Record<(typeof SCALARS)[number], number>;
export type SweepArrays = Readonly<
  Record<(typeof INDICES)[number], Int32Array> & Record<(typeof VECTORS)[number], Float64Array>
>;

export interface Sweeper {
  /** Copies of the given arrays, which the loop changes. */
  readonly beta: Float64Array;
  readonly sum: Float64Array;
  readonly isSettled: Uint8Array;
  /** Steps through `order`, and returns the scalars as it left them. */
  sweep(order: Int32Array, scalars: SweepScalars): Pick<SweepScalars, "total" | "alongMean" | "gap" | "worst">;
  release(): void;
}

/** `undefined` without WebAssembly. */
export function createSweeper(given: SweepArrays): Sweeper | undefined {
  const rows = given.beta.length;
  const copied = [...INDICES, ...VECTORS];
  const layout = Object.fromEntries(
    copied.map((name) => [name, [given[name] instanceof Int32Array ? "i32" : "f64", given[name].length] as const]),
  );
  const own = {
    state: ["f64", SCALARS.length + copied.length],
    isSettled: ["u8", rows],
    order: ["i32", rows],
  } as const;
  const heap = WasmHeap.open(bytesOf(layout) + bytesOf(own), false);
  if (!heap) return undefined;
  const { arrays } = heap.allocate({ ...layout, ...own });
  const wasm = heap.functionsOf(PROGRAM);
  const { state, isSettled, order } = arrays;
  const copies = arrays as unknown as SweepArrays;
  for (const name of copied) copies[name].set(given[name]);
  const addresses = [...copied.map((name) => copies[name]), isSettled, order].map((array) => array.byteOffset);
  new Uint32Array(state.buffer, state.byteOffset + 8 * SCALARS.length, addresses.length).set(addresses);
  return {
    beta: copies.beta,
    sum: copies.sum,
    isSettled,
    sweep(rowsInOrder, scalars) {
      order.set(rowsInOrder);
      for (let k = 0; k < SCALARS.length; k++) state[k] = scalars[SCALARS[k]];
      for (let start = 0; start < rowsInOrder.length; start += ROWS_PER_CALL) {
        wasm.sweepCoordinates(state.byteOffset, start, Math.min(start + ROWS_PER_CALL, rowsInOrder.length));
      }
      return { total: state[0], alongMean: state[1], gap: state[2], worst: state[3] };
    },
    release: () => heap.release(),
  };
}
