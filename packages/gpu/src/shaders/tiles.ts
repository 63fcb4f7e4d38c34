// Kernel values on a real GPU. A workgroup's 16 × 16 threads bring 16 of the data's columns into workgroup memory at a
// time, for 64 rows of each side, so that each number is read from a buffer once and used 64 times:
//
//                 column x    x + 16    x + 32    x + 48
//     row y          ·          ·         ·         ·
//     row y + 16     ·          ·         ·         ·        the values of the thread (x, y)
//     …

import { four, type KernelKind, preambles, type ValueShaders } from "./values.js";

const SUM_TERMS = /* wgsl */ `
// Four vec4f of each row, and a fifth that puts the next row in other memory banks.
var<workgroup> left: array<vec4f, 320>;
var<workgroup> right: array<vec4f, 320>;

// The thread loads from the row that starts at ownRow, and from the column that starts at ownColumn.
fn sumTerms(ownRow: u32, ownColumn: u32, thread: vec2u) -> mat4x4f {
  let length = params.stride - 1;
  let index = 16 * thread.y + thread.x;
  var sums = NO_SUMS;
  for (var first = 0u; first < length; first += 4) {
    let part = min(first + index % 4, length);
    left[5 * (index / 4) + index % 4] = rows[ownRow + part];
    right[5 * (index / 4) + index % 4] = columns[ownColumn + part];
    workgroupBarrier();
    for (var k = 0u; k < min(4, length - first); k++) {
      let a = mat4x4f(${four((i) => `left[5 * thread.y + k + ${80 * i}]`, ", ")});
      sums += mat4x4f(${four((j) => `term(a, right[5 * thread.x + k + ${80 * j}])`, ", ")});
    }
    workgroupBarrier();
  }
  return sums;
}

@compute @workgroup_size(16, 16)
fn main(
  @builtin(workgroup_id) tile: vec3u,
  @builtin(local_invocation_id) thread: vec3u,
  @builtin(local_invocation_index) index: u32,
) {
  let ownRow = rowAt(64 * tile.x + index / 4);
  let starts = rowStarts(64 * tile.x + thread.y);`;

export function tiledShaders(kind: KernelKind): ValueShaders {
  const { block, product } = preambles(kind);
  return {
    block: /* wgsl */ `${block}${SUM_TERMS}
  let sums = sumTerms(ownRow, columnAt(64 * tile.y + index / 4), thread.xy);
  ${four((j) => `store(64 * tile.x + thread.y, 64 * tile.y + thread.x + ${16 * j}, starts, sums[${j}]);`)}
}`,
    product: /* wgsl */ `${product}${SUM_TERMS}
  var totals = NO_TOTALS;
  for (var first = 0u; first < params.columnCount; first += 64) {
    let sums = sumTerms(ownRow, columnAt(first + index / 4), thread.xy);
    totals = addEach(totals, ${four((j) => `weighted(first + thread.x + ${16 * j}, starts, sums[${j}])`, " + ")});
  }
  // Each row's total lies with 16 threads.
  left[index] = transpose(totals)[0];
  right[index] = transpose(totals)[1];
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
}`,
  };
}
