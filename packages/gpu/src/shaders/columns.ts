import { COMPENSATED_SUM } from "./sum.js";

/** Copies the listed rows that lie in one buffer next to each other, each with its weight. A workgroup takes one. */
export const GATHER: string = /* wgsl */ `
struct Params { stride: u32, firstEntry: u32, firstRow: u32, rowCount: u32 }
struct Entry { row: u32, weight: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var<storage> entries: array<Entry>;
@group(0) @binding(3) var<storage, read_write> columns: array<vec4f>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) column: vec3u, @builtin(local_invocation_index) thread: u32) {
  let entry = entries[params.firstEntry + column.x];
  // An earlier row wraps around.
  let row = entry.row - params.firstRow;
  if (row >= params.rowCount) { return; }
  for (var k = thread; k < params.stride; k += 32) {
    var part = rows[row * params.stride + k];
    if (k == params.stride - 1) { part.z = entry.weight; }
    columns[column.x * params.stride + k] = part;
  }
}`;

/** Adds a block of kernel values, column after column, times sparse weights to each output of each row. */
export const WEIGH: string = /* wgsl */ `
struct Params { rowCount: u32, outputs: u32, firstOutput: u32, zero: u32 }
struct Entry { column: u32, weight: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> block: array<f32>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage> entries: array<Entry>;
@group(0) @binding(4) var<storage, read_write> out: array<vec2f>;
${COMPENSATED_SUM}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let output = params.firstOutput + id.y;
  if (id.x >= params.rowCount) { return; }
  var total = out[id.x * params.outputs + output];
  for (var at = starts[output]; at < starts[output + 1]; at++) {
    total = addTo(total, entries[at].weight * block[entries[at].column * params.rowCount + id.x]);
  }
  out[id.x * params.outputs + output] = total;
}`;
