// Adding a multiple of one vector to another in a workspace, here or by assembly/vectors.ts.

import { VECTOR_PROGRAM } from "../generated/wasm.js";
import type { FloatArray } from "./loops.js";
import type { Layout, Workspace } from "./workspace.js";

export interface VectorLoops {
  /** target[k] += factor · source[from + k] */
  addScaled(target: Float64Array, source: FloatArray, from: number, factor: number): void;
}

const plainLoops: VectorLoops = {
  addScaled(target, source, from, factor) {
    for (let k = 0; k < target.length; k++) target[k] += factor * source[from + k];
  },
};

export function vectorLoops({ exportsOf }: Pick<Workspace<Layout>, "exportsOf">): VectorLoops {
  const wasm = exportsOf(VECTOR_PROGRAM);
  if (!wasm) return plainLoops;
  return {
    addScaled(target, source, from, factor) {
      const loop = source instanceof Float32Array ? wasm.addScaled32 : wasm.addScaled64;
      loop(target.byteOffset, source.byteOffset + from * source.BYTES_PER_ELEMENT, factor, target.length);
    },
  };
}
