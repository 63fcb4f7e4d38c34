// Kernel values, a tile of 64 × 64 for each workgroup. Its 16 × 16 threads bring 16 columns of both sides into
// workgroup memory at a time, and each thread works out 4 rows against 4 columns, 16 apart:
//
//                 column x    x + 16    x + 32    x + 48
//     row y          ·          ·         ·         ·
//     row y + 16     ·          ·         ·         ·        a mat4x4f, with a vec4f for each column
//     …

import type { PairFunction } from "@svm/kernels/internal";
import { COMPENSATED_SUM } from "./sum.js";

export const TILE: number = 64;

/** A measure is `start(x) + start(y) + Σ term`, where `start` is of a row's last vec4f. `a` has four rows, and `b` one. */
function measureOf({ measure, curve }: PairFunction): { start: string; term: string; factor: string } {
  const differences = (size: (d: string) => string): string =>
    `vec4f(${[0, 1, 2, 3].map((row) => size(`a[${row}] - b`)).join(", ")})`;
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

function tileFunctions(pairFunction: PairFunction): string {
  const { start, term, factor } = measureOf(pairFunction);
  return /* wgsl */ `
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
// Four vec4f of each row, and a fifth that puts the next row in other memory banks.
var<workgroup> left: array<vec4f, 320>;
var<workgroup> right: array<vec4f, 320>;

// Past the end, the last row and column stand in.
fn rowAt(row: u32) -> u32 {
  return (list[params.listStart + min(row, params.rowCount - 1)] - params.firstRow) * params.stride;
}
fn columnAt(column: u32) -> u32 {
  return min(column, params.columnCount - 1) * params.stride;
}
fn start(last: vec4f) -> f32 { return ${start}; }
fn term(a: mat4x4f, b: vec4f) -> vec4f { return ${term}; }
fn curve(m: vec4f) -> vec4f { ${CURVES[pairFunction.curve]} }

fn rowStarts(row: u32) -> vec4f {
  var starts: vec4f;
  for (var i = 0u; i < 4; i++) { starts[i] = start(rows[rowAt(row + 16 * i) + params.stride - 1]); }
  return starts;
}

// Σ term over all the columns of the data. The thread loads from the row at ownRow, and from the column at ownColumn.
fn sumTerms(ownRow: u32, ownColumn: u32, thread: vec2u) -> mat4x4f {
  let length = params.stride - 1;
  let index = 16 * thread.y + thread.x;
  var sums: mat4x4f;
  for (var first = 0u; first < length; first += 4) {
    let part = min(first + index % 4, length);
    left[5 * (index / 4) + index % 4] = rows[ownRow + part];
    right[5 * (index / 4) + index % 4] = columns[ownColumn + part];
    workgroupBarrier();
    for (var k = 0u; k < min(4, length - first); k++) {
      let y = 5 * thread.y + k;
      let x = 5 * thread.x + k;
      let a = mat4x4f(left[y], left[y + 80], left[y + 160], left[y + 240]);
      sums += mat4x4f(term(a, right[x]), term(a, right[x + 80]), term(a, right[x + 160]), term(a, right[x + 240]));
    }
    workgroupBarrier();
  }
  return sums;
}

fn values(starts: vec4f, last: vec4f, sums: vec4f) -> vec4f {
  return curve((starts + start(last)) + ${factor} * sums);
}`;
}

/** Written out, since an index that is not constant would move a matrix out of the registers. */
function forEachColumn(statement: (j: number) => string): string {
  return [0, 1, 2, 3].map((j) => `{ ${statement(j)} }`).join("\n");
}

/** out[outStart + row × rowStep + column × columnStep] = K(row, column) */
export function blockShader(pairFunction: PairFunction): string {
  return /* wgsl */ `${tileFunctions(pairFunction)}
@group(0) @binding(4) var<storage, read_write> out: array<f32>;

fn store(row: u32, column: u32, starts: vec4f, sums: vec4f) {
  let found = values(starts, columns[columnAt(column) + params.stride - 1], sums);
  for (var i = 0u; i < 4; i++) {
    if (row + 16 * i < params.rowCount && column < params.columnCount) {
      out[params.outStart + (row + 16 * i) * params.rowStep + column * params.columnStep] = found[i];
    }
  }
}

@compute @workgroup_size(16, 16)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(local_invocation_id) thread: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let row = 64 * tile.x + thread.y;
  let sums = sumTerms(rowAt(64 * tile.x + index / 4), columnAt(64 * tile.y + index / 4), thread.xy);
  let starts = rowStarts(row);
  ${forEachColumn((j) => `store(row, 64 * tile.y + thread.x + ${16 * j}, starts, sums[${j}]);`)}
}`;
}

/** out[outStart + row] += Σ weight(column) · K(row, column), with no kernel value stored. */
export function productShader(pairFunction: PairFunction): string {
  return /* wgsl */ `${tileFunctions(pairFunction)}${COMPENSATED_SUM}
@group(0) @binding(4) var<storage, read_write> out: array<vec2f>;

fn weighted(column: u32, starts: vec4f, sums: vec4f) -> vec4f {
  let last = columns[columnAt(column) + params.stride - 1];
  return select(0.0, last.z, column < params.columnCount) * values(starts, last, sums);
}

@compute @workgroup_size(16, 16)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(local_invocation_id) thread: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let ownRow = rowAt(64 * tile.x + index / 4);
  let starts = rowStarts(64 * tile.x + thread.y);
  var totals: mat4x2f;
  for (var first = 0u; first < params.columnCount; first += 64) {
    let sums = sumTerms(ownRow, columnAt(first + index / 4), thread.xy);
    var added: vec4f;
    ${forEachColumn((j) => `added += weighted(first + thread.x + ${16 * j}, starts, sums[${j}]);`)}
    ${forEachColumn((i) => `totals[${i}] = addTo(totals[${i}], added[${i}]);`)}
  }
  // Each row's total lies with 16 threads.
  left[index] = vec4f(totals[0].x, totals[1].x, totals[2].x, totals[3].x);
  right[index] = vec4f(totals[0].y, totals[1].y, totals[2].y, totals[3].y);
  workgroupBarrier();
  let row = 64 * tile.x + index;
  if (index < 64 && row < params.rowCount) {
    var total = out[params.outStart + row];
    for (var x = 16 * (index % 16); x < 16 * (index % 16) + 16; x++) {
      total.y += right[x][index / 16];
      total = addTo(total, left[x][index / 16]);
    }
    out[params.outStart + row] = total;
  }
}`;
}
