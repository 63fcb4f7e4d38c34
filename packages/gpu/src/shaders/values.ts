// The WGSL that every shader of kernel values shares. A thread works out 4 rows against 4 columns at a time: a mat4x4f,
// with a vec4f for each column. Every `var` has an initial value, since some compilers zero one only once in a loop.

import type { PairFunction } from "@svm/kernels/internal";
import { COMPENSATED_SUM } from "./sum.js";

/** A workgroup takes this many rows, and in a block this many columns. */
export const TILE: number = 64;

export type KernelKind = Pick<PairFunction, "measure" | "curve">;

/** The two shaders, whose last binding is `out`. */
export interface ValueShaders {
  /** out[outStart + row × rowStep + column × columnStep] = K(row, column) */
  readonly block: string;
  /** out[outStart + row] += Σ weight(column) · K(row, column), with no kernel value stored. */
  readonly product: string;
}

/** A measure is `start(x) + start(y) + Σ term`, where `start` is of a row's last vec4f. `a` has four rows, and `b` one. */
function measureOf({ measure, curve }: KernelKind): { start: string; term: string; factor: string } {
  const differences = (size: (d: string) => string): string => `vec4f(${four((row) => size(`a[${row}] - b`), ", ")})`;
  if (measure === "dot") return { start: "0.0", term: "b * a", factor: "1.0" };
  if (measure === "manhattan")
    return { start: "last.y", term: differences((d) => `dot(abs(${d}), vec4f(1.0))`), factor: "1.0" };
  // A square root would magnify what ‖x‖² + ‖y‖² − 2x·y loses between near rows.
  if (curve === "expOfRoot")
    return { start: "last.y * last.y", term: differences((d) => `dot(${d}, ${d})`), factor: "1.0" };
  return { start: "last.x", term: "b * a", factor: "-2.0" };
}

const CURVES: Readonly<Record<PairFunction["curve"], string>> = {
  exp: "return exp(-params.scale * max(m, vec4f(0.0)));",
  expOfRoot: "return exp(-params.scale * sqrt(m));",
  // WGSL's pow is not defined below 0.
  power: `
    var base = params.scale * m + params.offset;
    var result = vec4f(1.0);
    for (var degree = params.degree; degree > 0; degree >>= 1) {
      if ((degree & 1) == 1) { result *= base; }
      if (degree > 1) { base *= base; }
    }
    return result;`,
  // WGSL's tanh may overflow, and may lose every digit near 0, where this takes the series.
  tanh: `
    let x = clamp(params.scale * m + params.offset, vec4f(-12.0), vec4f(12.0));
    let s = x * x;
    let series = x * (1.0 + s * (-1.0 / 3.0 + s * (2.0 / 15.0 + s * (-17.0 / 315.0 + s * (62.0 / 2835.0)))));
    let e = exp(-2.0 * abs(x));
    return select(sign(x) * (1.0 - e) / (1.0 + e), series, s < vec4f(0.09));`,
};

/** Written out, since an index that is not constant would move a matrix out of the registers. */
export function four(statement: (k: number) => string, separator: string = "\n"): string {
  return [0, 1, 2, 3].map(statement).join(separator);
}

/** What comes before each `main`. A thread's rows are `row`, `row + 16`, `row + 32` and `row + 48`. */
export function preambles(kind: KernelKind): ValueShaders {
  const { start, term, factor } = measureOf(kind);
  const shared = /* wgsl */ `
struct Params {
  stride: u32,
  // The rows are rowCount entries of the list, from listStart on. The buffer starts at the row firstRow.
  listStart: u32, rowCount: u32, firstRow: u32,
  columnCount: u32,
  outStart: u32, rowStep: u32, columnStep: u32,
  scale: f32, offset: f32, degree: u32, zero: u32,
}
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var<storage> list: array<u32>;
@group(0) @binding(3) var<storage> columns: array<vec4f>;
const NO_SUMS = mat4x4f(vec4f(0.0), vec4f(0.0), vec4f(0.0), vec4f(0.0));
const NO_TOTALS = mat4x2f(vec2f(0.0), vec2f(0.0), vec2f(0.0), vec2f(0.0));

// Past the end, the last row and column stand in.
fn rowAt(row: u32) -> u32 {
  return (list[params.listStart + min(row, params.rowCount - 1)] - params.firstRow) * params.stride;
}
fn columnAt(column: u32) -> u32 {
  return min(column, params.columnCount - 1) * params.stride;
}
fn start(last: vec4f) -> f32 { return ${start}; }
fn term(a: mat4x4f, b: vec4f) -> vec4f { return ${term}; }
fn curve(m: vec4f) -> vec4f { ${CURVES[kind.curve]} }

fn rowStarts(row: u32) -> vec4f {
  return vec4f(${four((i) => `start(rows[rowAt(row + ${16 * i}) + params.stride - 1])`, ", ")});
}

fn values(starts: vec4f, last: vec4f, sums: vec4f) -> vec4f {
  return curve((starts + start(last)) + ${factor} * sums);
}`;
  return {
    block: /* wgsl */ `${shared}
@group(0) @binding(4) var<storage, read_write> out: array<f32>;

fn store(row: u32, column: u32, starts: vec4f, sums: vec4f) {
  let found = values(starts, columns[columnAt(column) + params.stride - 1], sums);
  for (var i = 0u; i < 4; i++) {
    if (row + 16 * i < params.rowCount && column < params.columnCount) {
      out[params.outStart + (row + 16 * i) * params.rowStep + column * params.columnStep] = found[i];
    }
  }
}`,
    product: /* wgsl */ `${shared}${COMPENSATED_SUM}
@group(0) @binding(4) var<storage, read_write> out: array<vec2f>;

fn weighted(column: u32, starts: vec4f, sums: vec4f) -> vec4f {
  let last = columns[columnAt(column) + params.stride - 1];
  return select(0.0, last.z, column < params.columnCount) * values(starts, last, sums);
}

fn addEach(totals: mat4x2f, added: vec4f) -> mat4x2f {
  return mat4x2f(${four((i) => `addTo(totals[${i}], added[${i}])`, ", ")});
}`,
  };
}
