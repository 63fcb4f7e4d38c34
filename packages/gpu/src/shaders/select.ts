// The choice of a working set, with no sorting. A group's variables are dealt into buckets, and each bucket gives its
// worst violator of each side. So the set has the worst pair of all, and the rest are among the worst few thousand.
// It is written into slots, of which some stay empty:
//
//     | group 0: kept variables | a rising and a falling variable for each bucket | group 1: … |

const VARIABLES = /* wgsl */ `
// The gradient is slope + totals[place]. The flags are those of @svm/qp.
struct Variable { slope: f32, place: u32, flags: u32 }
const CAN_RISE = 1u;
const CAN_FALL = 2u;
const KEPT = 4u;
const EMPTY = 0xffffffffu;`;

/** Writes the flags of the last set's members. */
export const SET_FLAGS: string = /* wgsl */ `${VARIABLES}
struct Params { count: u32 }
struct Change { variable: u32, flags: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> changes: array<Change>;
@group(0) @binding(2) var<storage, read_write> variables: array<Variable>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.count) { variables[changes[id.x].variable].flags = changes[id.x].flags; }
}`;

/** A workgroup for each bucket of one group. It also counts the settled variables. */
export const CHOOSE: string = /* wgsl */ `${VARIABLES}
struct Params {
  start: u32, end: u32, buckets: u32, firstSlot: u32, salt: u32,
  leastRising: f32, mostFalling: f32,
  // A variable this near its side's extreme counts as no worse than any other such, and a draw decides.
  band: f32,
}
struct Choice { gain: vec2f, variable: vec2u }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> variables: array<Variable>;
@group(0) @binding(2) var<storage> totals: array<vec2f>;
@group(0) @binding(3) var<storage, read_write> slots: array<u32>;
@group(0) @binding(4) var<storage, read_write> settled: atomic<u32>;
var<workgroup> choices: array<Choice, 64>;

fn mix32(value: u32) -> u32 {
  let once = (value ^ params.salt) * 0x9e3779b1u;
  let twice = (once ^ (once >> 15)) * 0x85ebca6bu;
  return twice ^ (twice >> 13);
}

// For the rising side and the falling side at once.
fn better(a: Choice, b: Choice) -> Choice {
  let takesB = (b.variable != vec2u(EMPTY)) & ((a.variable == vec2u(EMPTY)) | (b.gain > a.gain));
  return Choice(select(a.gain, b.gain, takesB), select(a.variable, b.variable, takesB));
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) bucket: vec3u, @builtin(local_invocation_index) thread: u32) {
  let extremes = vec2f(-params.leastRising, params.mostFalling);
  var best = Choice(vec2f(0.0), vec2u(EMPTY));
  var count = 0u;
  // Each deal starts at another bucket, so no order of the rows can put the violators in a few buckets.
  for (var first = params.start + thread * params.buckets; first < params.end; first += 64 * params.buckets) {
    let index = first + (bucket.x + mix32(first) % params.buckets) % params.buckets;
    if (index >= params.end) { continue; }
    let variable = variables[index];
    let slope = (variable.slope + totals[variable.place].x) + totals[variable.place].y;
    let canMove = (vec2u(variable.flags) & vec2u(CAN_RISE, CAN_FALL)) != vec2u(0);
    var gain = vec2f(-slope, slope);
    count += u32(!any(canMove & (gain >= -extremes.yx)));
    if ((variable.flags & KEPT) != 0) { continue; }
    if (params.band > 0.0) {
      let drawn = extremes - params.band * f32(mix32(index) >> 8) / 16777216.0;
      gain = select(gain, drawn, gain > extremes - params.band);
    }
    best = better(best, Choice(gain, select(vec2u(EMPTY), vec2u(index), canMove)));
  }
  if (count > 0) { atomicAdd(&settled, count); }
  choices[thread] = best;
  workgroupBarrier();
  if (thread > 0) { return; }
  for (var k = 1; k < 64; k++) { best = better(best, choices[k]); }
  slots[params.firstSlot + 2 * bucket.x] = best.variable.x;
  slots[params.firstSlot + 2 * bucket.x + 1] = select(best.variable.y, EMPTY, best.variable.y == best.variable.x);
}`;

/** One workgroup closes the gaps between the slots, and lists each member's row for its block, and its total. */
export const LIST_MEMBERS: string = /* wgsl */ `${VARIABLES}
struct Params { slotCount: u32 }
struct Member { total: vec2f, variable: u32 }
struct Set { settled: u32, size: u32, @align(16) members: array<Member> }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> slots: array<u32>;
@group(0) @binding(2) var<storage> variables: array<Variable>;
@group(0) @binding(3) var<storage> totals: array<vec2f>;
@group(0) @binding(4) var<storage> rows: array<u32>;
@group(0) @binding(5) var<storage, read_write> entries: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> chosen: Set;
var<workgroup> counts: array<u32, 128>;

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) thread: u32) {
  let share = (params.slotCount + 127) / 128;
  let end = min((thread + 1) * share, params.slotCount);
  var count = 0u;
  for (var k = thread * share; k < end; k++) { count += u32(slots[k] != EMPTY); }
  counts[thread] = count;
  workgroupBarrier();
  var at = 0u;
  for (var k = 0u; k < thread; k++) { at += counts[k]; }
  for (var k = thread * share; k < end; k++) {
    if (slots[k] == EMPTY) { continue; }
    let place = variables[slots[k]].place;
    chosen.members[at] = Member(totals[place], slots[k]);
    entries[at] = vec2u(rows[place], 0);
    at++;
  }
  if (thread == 127) { chosen.size = at; }
}`;
