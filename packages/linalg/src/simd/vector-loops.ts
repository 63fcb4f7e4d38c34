// The solvers' loops over vectors in a workspace: their contract, their plain twins, and the calls into assembly/vectors.ts.

import { VECTOR_PROGRAM } from "../generated/wasm.js";
import type { FloatArray } from "./loops.js";
import type { WasmExports } from "./module.js";
import type { Layout, Workspace } from "./workspace.js";

export interface VectorLoops {
  /** target[k] += factor · source[from + k] */
  addScaled(target: Float64Array, source: FloatArray, from: number, factor: number): void;
  /** target[k] += factor · (source[plus + k] − source[minus + k]), for k below `length` */
  addDifference(
    target: Float64Array,
    source: Float64Array,
    plus: number,
    minus: number,
    factor: number,
    length: number,
  ): void;
  /** The first k from `start` up to `end` with the least finite a[k] + b[k], or −1. */
  argMinSum(a: Float64Array, b: Float64Array, start: number, end: number): number;
  /**
   * The first k from `start` up to `end` with the greatest gain r²/c, or −1 if no r is positive. Here
   * r = slopes[k] − bars[k] − slopes[pivot] and c = max(diagonal[pivot] + diagonal[k] − 2·matrix[row + k], floor).
   */
  argMaxGain(search: GainSearch, pivot: number, row: number, start: number, end: number): number;
}

export interface GainSearch {
  readonly slopes: Float64Array;
  readonly bars: Float64Array;
  readonly diagonal: Float64Array;
  readonly matrix: Float64Array;
  readonly floor: number;
}

const plainLoops: VectorLoops = {
  addScaled(target, source, from, factor) {
    for (let k = 0; k < target.length; k++) target[k] += factor * source[from + k];
  },

  addDifference(target, source, plus, minus, factor, length) {
    for (let k = 0; k < length; k++) target[k] += factor * (source[plus + k] - source[minus + k]);
  },

  argMinSum(a, b, start, end) {
    let best = Infinity;
    let found = -1;
    for (let k = start; k < end; k++) {
      if (a[k] + b[k] < best) {
        best = a[k] + b[k];
        found = k;
      }
    }
    return found;
  },

  argMaxGain({ slopes, bars, diagonal, matrix, floor }, pivot, row, start, end) {
    let best = 0;
    let found = -1;
    for (let k = start; k < end; k++) {
      const rise = slopes[k] - bars[k] - slopes[pivot];
      if (rise <= 0) continue;
      const curvature = Math.max(diagonal[pivot] + diagonal[k] - 2 * matrix[row + k], floor);
      if (rise * rise <= best * curvature) continue;
      found = k;
      best = (rise * rise) / curvature;
    }
    return found;
  },
};

class WasmLoops implements VectorLoops {
  readonly #wasm: WasmExports;

  constructor(wasm: WasmExports) {
    this.#wasm = wasm;
  }

  addScaled(target: Float64Array, source: FloatArray, from: number, factor: number): void {
    const loop = source instanceof Float32Array ? this.#wasm.addScaled32 : this.#wasm.addScaled64;
    loop(target.byteOffset, source.byteOffset + from * source.BYTES_PER_ELEMENT, factor, target.length);
  }

  addDifference(
    target: Float64Array,
    source: Float64Array,
    plus: number,
    minus: number,
    factor: number,
    length: number,
  ): void {
    const base = source.byteOffset;
    this.#wasm.addDifference(target.byteOffset, base + 8 * plus, base + 8 * minus, factor, length);
  }

  argMinSum(a: Float64Array, b: Float64Array, start: number, end: number): number {
    return this.#wasm.argMinSum(a.byteOffset, b.byteOffset, start, end);
  }

  argMaxGain(
    { slopes, bars, diagonal, matrix, floor }: GainSearch,
    pivot: number,
    row: number,
    start: number,
    end: number,
  ): number {
    const rowAt = matrix.byteOffset + 8 * row;
    return this.#wasm.argMaxGain(
      slopes.byteOffset,
      bars.byteOffset,
      diagonal.byteOffset,
      rowAt,
      pivot,
      floor,
      start,
      end,
    );
  }
}

export function vectorLoops({ exportsOf }: Pick<Workspace<Layout>, "exportsOf">): VectorLoops {
  const wasm = exportsOf(VECTOR_PROGRAM);
  return wasm ? new WasmLoops(wasm) : plainLoops;
}
