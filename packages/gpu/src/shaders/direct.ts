// Kernel values on a GPU that is simulated on the CPU, where workgroup memory and barriers cost far more than they save.
// Each of a workgroup's 16 threads takes its four rows through all the columns.

import { four, type KernelKind, preambles, type ValueShaders } from "./values.js";

const SUM_TERMS = /* wgsl */ `
fn sumTerms(ownRows: vec4u, first: u32) -> mat4x4f {
  let ownColumns = vec4u(${four((j) => `columnAt(first + ${j})`, ", ")});
  var sums = NO_SUMS;
  for (var k = 0u; k < params.stride - 1; k++) {
    let a = mat4x4f(${four((i) => `rows[ownRows[${i}] + k]`, ", ")});
    sums += mat4x4f(${four((j) => `term(a, columns[ownColumns[${j}] + k])`, ", ")});
  }
  return sums;
}

@compute @workgroup_size(16)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
  let row = 64 * tile.x + thread;
  let ownRows = vec4u(${four((i) => `rowAt(row + ${16 * i})`, ", ")});
  let starts = rowStarts(row);`;

export function directShaders(kind: KernelKind): ValueShaders {
  const { block, product } = preambles(kind);
  return {
    block: /* wgsl */ `${block}${SUM_TERMS}
  for (var first = 64 * tile.y; first < min(64 * tile.y + 64, params.columnCount); first += 4) {
    let sums = sumTerms(ownRows, first);
    for (var j = 0u; j < 4; j++) { store(row, first + j, starts, sums[j]); }
  }
}`,
    product: /* wgsl */ `${product}${SUM_TERMS}
  var totals = NO_TOTALS;
  for (var first = 0u; first < params.columnCount; first += 4) {
    let sums = sumTerms(ownRows, first);
    totals = addEach(totals, ${four((j) => `weighted(first + ${j}, starts, sums[${j}])`, " + ")});
  }
  for (var i = 0u; i < 4 && row + 16 * i < params.rowCount; i++) {
    let before = out[params.outStart + row + 16 * i];
    out[params.outStart + row + 16 * i] = addTo(vec2f(before.x, before.y + totals[i].y), totals[i].x);
  }
}`,
  };
}
