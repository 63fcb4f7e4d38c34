// AB in tiles of 3 × 3, whose sums stay in registers. Each factor is first packed into panels of three rows of A, or three
// columns of B, so that a tile reads both from left to right:
//
//     panel:  a₀₀ a₁₀ a₂₀ │ a₀₁ a₁₁ a₂₁ │ …     one group for each term of the sums, with zeros past the matrix's edge

import { type DenseMatrix, zeros } from "../dense.js";
import { leadingDot } from "../rotations.js";

const TILE = 3;
/** The terms of a sum that one pass adds, and the columns of B that it covers. Their panels take 200 kB of the cache. */
const DEPTH = 256;
const WIDTH = 32 * TILE;

export function denseProduct(A: DenseMatrix, B: DenseMatrix): DenseMatrix {
  const { rows, cols: terms } = A;
  const { cols } = B;
  const product = zeros(rows, cols);
  const out = product.data;
  if (cols === 1) {
    for (let i = 0; i < rows; i++) out[i] = leadingDot(A.data.subarray(i * terms), B.data, terms);
    return product;
  }
  const left = new Float64Array(TILE * Math.min(DEPTH, terms));
  const right = new Float64Array(Math.min(WIDTH, cols + TILE) * Math.min(DEPTH, terms));
  const tile = new Float64Array(TILE * TILE);
  for (let term = 0; term < terms; term += DEPTH) {
    const depth = Math.min(DEPTH, terms - term);
    for (let first = 0; first < cols; first += WIDTH) {
      const end = Math.min(first + WIDTH, cols);
      for (let j = first; j < end; j += TILE) {
        pack(B.data, term * cols + j, 1, cols, cols - j, depth, right, (j - first) * depth);
      }
      for (let i = 0; i < rows; i += TILE) {
        pack(A.data, i * terms + term, terms, 1, rows - i, depth, left, 0);
        for (let j = first; j < end; j += TILE) {
          multiplyPanels(left, right, (j - first) * depth, depth, tile);
          addTile(tile, Math.min(TILE, rows - i), Math.min(TILE, cols - j), out, i * cols + j, cols);
        }
      }
    }
  }
  return product;
}

/** A line is a row of A or a column of B. Term k of line i is `data[from + i × lineStep + k × termStep]`. */
function pack(
  data: Float64Array,
  from: number,
  lineStep: number,
  termStep: number,
  lines: number,
  depth: number,
  panel: Float64Array,
  to: number,
): void {
  for (let line = 0; line < TILE; line++) {
    const start = from + line * lineStep;
    for (let k = 0; k < depth; k++) panel[to + k * TILE + line] = line < lines ? data[start + k * termStep] : 0;
  }
}

function multiplyPanels(
  left: Float64Array,
  right: Float64Array,
  from: number,
  depth: number,
  tile: Float64Array,
): void {
  let s00 = 0;
  let s01 = 0;
  let s02 = 0;
  let s10 = 0;
  let s11 = 0;
  let s12 = 0;
  let s20 = 0;
  let s21 = 0;
  let s22 = 0;
  for (let i = 0, j = from, end = depth * TILE; i < end; i += TILE, j += TILE) {
    const b0 = right[j];
    const b1 = right[j + 1];
    const b2 = right[j + 2];
    const a0 = left[i];
    s00 += a0 * b0;
    s01 += a0 * b1;
    s02 += a0 * b2;
    const a1 = left[i + 1];
    s10 += a1 * b0;
    s11 += a1 * b1;
    s12 += a1 * b2;
    const a2 = left[i + 2];
    s20 += a2 * b0;
    s21 += a2 * b1;
    s22 += a2 * b2;
  }
  tile[0] = s00;
  tile[1] = s01;
  tile[2] = s02;
  tile[3] = s10;
  tile[4] = s11;
  tile[5] = s12;
  tile[6] = s20;
  tile[7] = s21;
  tile[8] = s22;
}

function addTile(tile: Float64Array, rows: number, cols: number, out: Float64Array, at: number, step: number): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < cols; j++) out[at + i * step + j] += tile[i * TILE + j];
  }
}
