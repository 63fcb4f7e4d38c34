// The three passes of an SMO step: their contract, their plain twins, and the calls into assembly/steps.ts.

import { VECTOR_PROGRAM } from "../generated/wasm.js";
import type { FloatArray } from "./loops.js";
import type { WasmExports } from "./module.js";
import type { Layout, Workspace } from "./workspace.js";

/** Arrays of one precision in one workspace, none of them its last. */
export interface StepArrays {
  readonly slopes: FloatArray;
  /** 0 where a variable can move that way and Infinity where it cannot, so that the searches need no branch. */
  readonly riseBars: FloatArray;
  readonly fallBars: FloatArray;
  readonly diagonal: FloatArray;
  readonly matrix: FloatArray;
}

/** A search covers k from `start` up to `end`. It gives the first of equals, or −1 if there is none. */
export interface StepLoops {
  /** The least slope that can rise. */
  leastRising(start: number, end: number): number;
  /** The greatest slope that can fall. */
  mostFalling(start: number, end: number): number;
  /**
   * Of those that can fall with r = slopes[k] − slopes[pivot] above 0, the greatest gain r²/c, where
   * c = max(diagonal[pivot] + diagonal[k] − 2·matrix[row + k], floor).
   */
  bestPartner(pivot: number, row: number, floor: number, start: number, end: number): number;
  /** slopes[k] += factor · (matrix[plus + k] − matrix[minus + k]), for k below `length`. Later slopes are spoilt. */
  addDifference(plus: number, minus: number, factor: number, length: number): void;
}

function firstBest(scoreOf: (k: number) => number, bar: number, start: number, end: number): number {
  let found = -1;
  for (let k = start; k < end; k++) {
    const score = scoreOf(k);
    if (!(score > bar)) continue;
    found = k;
    bar = score;
  }
  return found;
}

function plainLoops({ slopes, riseBars, fallBars, diagonal, matrix }: StepArrays): StepLoops {
  const round = slopes instanceof Float32Array ? Math.fround : Number;
  return {
    leastRising: (start, end) => firstBest((k) => -slopes[k] - riseBars[k], -Infinity, start, end),
    mostFalling: (start, end) => firstBest((k) => slopes[k] - fallBars[k], -Infinity, start, end),
    bestPartner(pivot, row, floor, start, end) {
      const gainOf = (k: number): number => {
        const rise = round(slopes[k] - fallBars[k] - slopes[pivot]);
        const curvature = round(round(diagonal[pivot] + diagonal[k]) - 2 * matrix[row + k]);
        return round(round(rise * Math.abs(rise)) / Math.max(curvature, round(floor)));
      };
      return firstBest(gainOf, 0, start, end);
    },
    addDifference(plus, minus, factor, length) {
      for (let k = 0; k < length; k++) slopes[k] += round(round(factor) * round(matrix[plus + k] - matrix[minus + k]));
    },
  };
}

class WasmLoops implements StepLoops {
  readonly #steepest: WasmExports[string];
  readonly #bestPartner: WasmExports[string];
  readonly #addDifference: WasmExports[string];
  readonly #at: Readonly<Record<keyof StepArrays, number>>;
  readonly #bytes: number;

  constructor(wasm: WasmExports, { slopes, riseBars, fallBars, diagonal, matrix }: StepArrays) {
    this.#bytes = slopes.BYTES_PER_ELEMENT;
    this.#steepest = wasm[`steepest${8 * this.#bytes}`];
    this.#bestPartner = wasm[`bestPartner${8 * this.#bytes}`];
    this.#addDifference = wasm[`addDifference${8 * this.#bytes}`];
    this.#at = {
      slopes: slopes.byteOffset,
      riseBars: riseBars.byteOffset,
      fallBars: fallBars.byteOffset,
      diagonal: diagonal.byteOffset,
      matrix: matrix.byteOffset,
    };
  }

  leastRising(start: number, end: number): number {
    return this.#steepest(this.#at.slopes, this.#at.riseBars, -1, start, end);
  }

  mostFalling(start: number, end: number): number {
    return this.#steepest(this.#at.slopes, this.#at.fallBars, 1, start, end);
  }

  bestPartner(pivot: number, row: number, floor: number, start: number, end: number): number {
    const { slopes, fallBars, diagonal, matrix } = this.#at;
    return this.#bestPartner(slopes, fallBars, diagonal, matrix + this.#bytes * row, pivot, floor, start, end);
  }

  addDifference(plus: number, minus: number, factor: number, length: number): void {
    const { slopes, matrix } = this.#at;
    this.#addDifference(slopes, matrix + this.#bytes * plus, matrix + this.#bytes * minus, factor, length);
  }
}

export function stepLoops({ exportsOf }: Pick<Workspace<Layout>, "exportsOf">, arrays: StepArrays): StepLoops {
  const wasm = exportsOf(VECTOR_PROGRAM);
  return wasm ? new WasmLoops(wasm, arrays) : plainLoops(arrays);
}
