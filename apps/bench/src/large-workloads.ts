// The two-class problems of the GPU suite. Their objectives were published for these very rows.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { DenseMatrix } from "@svm/core";
import { parseLibsvm } from "@svm/data";

export interface LargeWorkload {
  readonly name: string;
  readonly options: { readonly C: number; readonly gamma: number };
  /** Absent where the rows were scaled down. */
  readonly objective: number | undefined;
  load(): { readonly X: DenseMatrix; readonly y: ArrayLike<number> };
}

const SIDE = 28;
/** Each image is taken once for each of these moves, down and to the right. */
const MOVES = [
  [0, 0],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
  [1, 1],
];

/** Without a folder, only the generated ones. `scale` shrinks those. */
export function largeWorkloads(folder: string | undefined, scale: number): LargeWorkload[] {
  const generated = (thousands: number, objective: number): LargeWorkload => ({
    name: `gen${thousands}`,
    options: { C: 1, gamma: 1 / 32 },
    objective: scale === 1 ? objective : undefined,
    load: () => gaussianRows(Math.ceil(1000 * thousands * scale)),
  });
  const both = [generated(200, 36899.35), generated(1000, 162376)];
  if (folder === undefined) return both;
  const read = (name: string): ReturnType<LargeWorkload["load"]> => {
    const { X, y } = parseLibsvm(gunzipSync(readFileSync(join(folder, `${name}.train.gz`))));
    return { X: X.toDense(), y };
  };
  return [
    { name: "a9a", options: { C: 1, gamma: 0.05 }, objective: 10725.85, load: () => read("a9a") },
    { name: "fashion60", options: { C: 10, gamma: 0.013 }, objective: 55556, load: () => movedImages(read("fashion")) },
    ...both,
  ];
}

/** The classes 0, 2 and 8 against the rest, with each image's border left black. */
function movedImages({ X, y }: ReturnType<LargeWorkload["load"]>): ReturnType<LargeWorkload["load"]> {
  const rows = MOVES.length * X.rows;
  const data = new Float64Array(rows * SIDE * SIDE);
  for (let row = 0; row < rows; row++) {
    const [down, right] = MOVES[Math.floor(row / X.rows)];
    const [to, from] = [row * SIDE * SIDE, (row % X.rows) * X.cols + down * SIDE + right];
    for (let line = 1; line < SIDE - 1; line++)
      for (let at = line * SIDE + 1; at < (line + 1) * SIDE - 1; at++) data[to + at] = X.data[from + at] / 255;
  }
  const labels = Array.from({ length: rows }, (_, row) => ([0, 2, 8].includes(y[row % X.rows]) ? -1 : 1));
  return { X: new DenseMatrix(rows, SIDE * SIDE, data), y: labels };
}

/** 32 normal columns, labelled by the sign of x₀x₁ + x₂ + sin x₃ and noise. The generator is part of the definition. */
function gaussianRows(rows: number): ReturnType<LargeWorkload["load"]> {
  let state = 1;
  const uniform = (): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(6.283185 * uniform());
  const [data, y] = [new Float64Array(32 * rows), new Int8Array(rows)];
  for (let row = 0, at = 0; row < rows; row++, at += 32) {
    for (let column = 0; column < 32; column++) data[at + column] = Math.fround(normal());
    y[row] = data[at] * data[at + 1] + data[at + 2] + Math.sin(data[at + 3]) + 0.3 * normal() > 0 ? 1 : -1;
  }
  return { X: new DenseMatrix(rows, 32, data), y };
}
