// The back end in TypeScript alone, for engines without WebAssembly SIMD. It also says what the others compute.

import type { TransformedRows } from "../column-transform.js";
import { applyCurve, type PairFunction } from "../definitions.js";
import type { KernelBackend, VectorBackend } from "./backend.js";

/** Walks two rows' rising columns together. */
function kernelValue(f: PairFunction, x: TransformedRows, rowX: number, y: TransformedRows, rowY: number): number {
  const endX = x.indptr[rowX + 1];
  const endY = y.indptr[rowY + 1];
  let atX = x.indptr[rowX];
  let atY = y.indptr[rowY];
  let sum = 0;
  while (atX < endX || atY < endY) {
    const order = atX === endX ? 1 : atY === endY ? -1 : x.indices[atX] - y.indices[atY];
    const a = order <= 0 ? x.values[atX++] : 0;
    const b = order >= 0 ? y.values[atY++] : 0;
    sum += f.measure === "dot" ? a * b : f.measure === "manhattan" ? Math.abs(a - b) : (a - b) * (a - b);
  }
  return applyCurve(f, sum);
}

const DESCRIPTION = { backend: "plain", encoding: "floats", isDense: false } as const;

export const plainVectors: VectorBackend = {
  name: "plain",
  packVectors({ pairFunction, transform, X: given, rows: chosen }, { weights, offsets }) {
    const vectors = transform.apply(given, chosen);
    const { rows: outputs, indptr, indices, values } = weights;
    const column = new Float64Array(chosen.length);
    return {
      ...DESCRIPTION,
      norms: vectors.norms,
      evaluate(X, rows, out): Float64Array {
        const input = transform.apply(X, rows);
        for (let k = 0; k < rows.length; k++) {
          for (let i = 0; i < column.length; i++) column[i] = kernelValue(pairFunction, vectors, i, input, k);
          for (let o = 0; o < outputs; o++) {
            let sum = 0;
            for (let at = indptr[o]; at < indptr[o + 1]; at++) sum += values[at] * column[indices[at]];
            out[k * outputs + o] = sum + offsets[o];
          }
        }
        return input.norms;
      },
    };
  },
};

export const plainKernels: KernelBackend = {
  name: "plain",
  packVectors: (request, coefficients) => plainVectors.packVectors(request, coefficients),
  // That of WebAssembly, so that a fit has the same plan on both.
  valueCost: ({ rowLength }, precision) => (precision === "f32" ? 1 : 2) * (1 + 0.06 * rowLength),

  packRows({ pairFunction, transform, X, rows: chosen, precision }) {
    const held = transform.apply(X, chosen);
    // A product must agree with the blocks, which are rounded as they are stored.
    const round = precision === "f32" ? Math.fround : Number;
    const at = (i: number, j: number): number => round(kernelValue(pairFunction, held, i, held, j));
    return {
      ...DESCRIPTION,
      norms: held.norms,
      block(rows, columns, out, starts): void {
        for (let i = 0; i < rows.length; i++)
          for (let j = 0; j < columns.length; j++) out[starts[i] + j] = at(rows[i], columns[j]);
      },
      product(rows, columns, weights, out): void {
        for (let i = 0; i < rows.length; i++) {
          let sum = 0;
          for (let j = 0; j < columns.length; j++) sum += weights[j] * at(rows[i], columns[j]);
          out[i] = sum;
        }
      },
      release(): void {},
    };
  },
};
