// Rounds of SMO on a device that holds the gradient. Only a working set and its block cross to the host, so a round costs
// the host the same however many variables there are.

import { pick } from "@svm/linalg/internal";
import { CAN_FALL, CAN_RISE, type HoldsGradient, KEPT, type NextSet, type RoundChanges } from "../backends/resident.js";
import { MOVED, type State } from "../backends/state.js";
import { awaited, type Steps } from "../matrix.js";
import { strideOf } from "./block.js";
import type { SmoEngine } from "./engine.js";

/** Each return to the host reads and writes the whole gradient, which this many rounds repay. */
const LEAST_ROUNDS = 4;

export interface ResidentRules {
  /** The most free members that stay for the next round. */
  readonly keep: number;
  /** The count of settled variables at which the host should shrink. */
  readonly settled: number;
  /** Whether the next set should be drawn at random. */
  drawsAtRandom(): boolean;
  /** Takes a round on the state's active variables, whose block is loaded. Returns false, with none taken, to stop. */
  takeRound(violation: number): Steps<boolean>;
}

function flagsOf({ x, lower, upper }: State, i: number): number {
  return (x[i] < upper[i] ? CAN_RISE : 0) | (x[i] > lower[i] ? CAN_FALL : 0);
}

/** The state's extremes must be current. Afterwards its active variables are the same, and their gradient is current. */
export function* takeResidentRounds(
  P: HoldsGradient,
  { state, loops, block }: SmoEngine,
  rows: Int32Array,
  rules: ResidentRules,
): Steps<void> {
  const groupStarts = state.activeStarts.slice();
  const count = groupStarts[groupStarts.length - 1];
  const [variables, places] = [state.active.slice(0, count), state.places.slice(0, count)];
  const gradient = state.gradient.slice();
  const middles = state.leastRising.map((least, group) => middleOf(least, state.mostFalling[group]));
  const [capacity, stride] = [state.set.length, strideOf(state.set.length)];
  const { slopes, flags } = slopesAndFlags(state, variables, groupStarts, middles);
  const values = state.matrix as Float32Array;
  const resident = P.openGradient({ rows, places, groupStarts, slopes, flags, capacity, stride, block: values });

  let members: Int32Array = new Int32Array(0);
  /** Places among the active variables, newest first. */
  let kept: number[] = [];
  for (let round = 0; ; round++) {
    kept = keepNewest(state, variables, members, flags, kept, rules.keep);
    const next = yield* awaited(
      resident.advance({
        ...changesOf(state, members, flags),
        leastRising: state.leastRising.map((least, group) => least - middles[group]),
        mostFalling: state.mostFalling.map((most, group) => most - middles[group]),
        drawsAtRandom: rules.drawsAtRandom(),
      }),
    );
    members = next.members;
    activateOnly(state, next, variables, groupStarts, gradient);
    block.adopt(pick(rows, pick(places, members)), stride);
    if (round >= LEAST_ROUNDS && next.settled >= rules.settled) break;
    if (!(yield* rules.takeRound(loops.findExtremes()))) break;
  }

  state.active.set(variables);
  state.activeStarts.set(groupStarts);
  state.gradient.set(gradient);
  yield resident.read(state.totals);
  loops.addTotals();
}

/** Brings the members' flags up to date, and marks at most `most` free ones as kept: the new members, then those kept before. */
function keepNewest(
  state: State,
  variables: Int32Array,
  members: Int32Array,
  flags: Uint8Array,
  before: readonly number[],
  most: number,
): number[] {
  const kept: number[] = [];
  const keepIfFree = (place: number): void => {
    flags[place] = flagsOf(state, variables[place]);
    if (flags[place] !== (CAN_RISE | CAN_FALL) || kept.length >= most) return;
    flags[place] |= KEPT;
    kept.push(place);
  };
  for (let k = 0; k < members.length; k++) if (!(flags[members[k]] & KEPT)) keepIfFree(members[k]);
  for (let k = 0; k < before.length; k++) keepIfFree(before[k]);
  return kept;
}

function changesOf(
  state: State,
  members: Int32Array,
  allFlags: Uint8Array,
): Pick<RoundChanges, "members" | "changes" | "flags"> {
  const [changes, flags] = [new Float64Array(members.length), new Uint8Array(members.length)];
  const moved = members.length > 0 ? state.header[MOVED] : 0;
  for (let k = 0; k < moved; k++) changes[state.moved[k]] = state.changes[k];
  for (let k = 0; k < members.length; k++) flags[k] = allFlags[members[k]];
  return { members, changes, flags };
}

/** A group with no room on one side has no middle. */
function middleOf(least: number, most: number): number {
  return Number.isFinite(least + most) ? least / 2 + most / 2 : 0;
}

function slopesAndFlags(
  state: State,
  variables: Int32Array,
  groupStarts: Int32Array,
  middles: Float64Array,
): { slopes: Float32Array; flags: Uint8Array } {
  const [slopes, flags] = [new Float32Array(variables.length), new Uint8Array(variables.length)];
  for (let group = 0; group < middles.length; group++) {
    for (let place = groupStarts[group]; place < groupStarts[group + 1]; place++) {
      slopes[place] = state.gradient[variables[place]] - middles[group];
      flags[place] = flagsOf(state, variables[place]);
    }
  }
  return { slopes, flags };
}

/** The set stands in for the active variables during its round. `gradient` is that from before the first round. */
function activateOnly(
  state: State,
  { members, totals }: NextSet,
  variables: Int32Array,
  groupStarts: Int32Array,
  gradient: Float64Array,
): void {
  state.activeStarts.fill(members.length, 1);
  for (let k = 0, group = 0; k < members.length; k++) {
    while (members[k] >= groupStarts[group + 1]) state.activeStarts[++group] = k;
    state.active[k] = variables[members[k]];
    state.gradient[state.active[k]] = gradient[state.active[k]] + totals[k];
  }
}
