// SMO's gradient on the device. A round sends the changes of one working set, and gets back the next set with its block.

import { gather, nonZeros } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import { KEPT, type NextSet, type ResidentGradient, type ResidentVariables, type RoundChanges } from "@svm/qp/internal";
import { type Commands, floatBits } from "./commands.js";
import type { Rows } from "./rows.js";
import { CHOOSE, LIST_MEMBERS, SET_FLAGS } from "./shaders/select.js";
import { readSums, type Side, type Tiles } from "./tiles.js";

const EMPTY = 0xffffffff;
/** A `Set` is a header of this many bytes, and then as many for each member. */
const MEMBER_BYTES = 16;
/** A variable within this share of the violation from its side's extreme violates much. */
const BAND = 0.45;
/** WGSL has no infinity. */
const LARGEST = 1e38;

export class Gradient implements ResidentGradient {
  readonly #commands: Commands;
  readonly #tiles: Tiles;
  readonly #given: ResidentVariables;
  readonly #side: Side;
  readonly #variables: GPUBuffer;
  readonly #totals: GPUBuffer;
  #round = 0;

  constructor(commands: Commands, tiles: Tiles, rows: Rows, given: ResidentVariables) {
    this.#commands = commands;
    this.#tiles = tiles;
    this.#given = given;
    this.#side = tiles.side(rows, given.rows);
    this.#variables = commands.upload("variables", variablesOf(given));
    this.#totals = commands.buffer("totals", 8 * given.rows.length);
    commands.clear(this.#totals, 8 * given.rows.length);
  }

  async advance(round: RoundChanges): Promise<NextSet> {
    const [commands, tiles, { capacity, stride, block }] = [this.#commands, this.#tiles, this.#given];
    const set = commands.buffer("set", MEMBER_BYTES * (capacity + 1));
    const entries = commands.buffer("members", 8 * capacity);
    const values = commands.buffer("block", 4 * capacity * stride);
    const { slots, groups } = this.#layOutSlots(round);
    const slotBuffer = commands.upload("slots", slots);
    await this.#apply(round);

    commands.clear(set, MEMBER_BYTES);
    // A block is always of the full size, since the host does not yet know the set's. Row 0 fills the rest.
    commands.clear(entries, 8 * capacity);
    for (const { params, buckets } of groups) {
      const buffers = [this.#variables, this.#totals, slotBuffer, set];
      commands.dispatch({ code: CHOOSE, params, buffers, workgroups: [buckets] });
    }
    commands.dispatch({
      code: LIST_MEMBERS,
      params: [capacity],
      buffers: [slotBuffer, this.#variables, this.#totals, this.#side.listBuffer, entries, set],
      workgroups: [1],
    });
    tiles.gather(entries, 0, capacity);
    await tiles.block(tiles.columnsAsRows(), { buffer: values, rowStep: stride, columnStep: 1 });

    const setBytes = MEMBER_BYTES * (capacity + 1);
    let next: NextSet | undefined;
    const parts = [[set, setBytes] as const, [values, 4 * capacity * stride] as const];
    await commands.read(parts, (bytes) => {
      next = setIn(bytes);
      block.set(new Float32Array(bytes, setBytes, next.members.length * stride));
    });
    commands.connection.statistics.rounds++;
    return next as NextSet;
  }

  read(totals: Float64Array): Promise<void> {
    return readSums(this.#commands, this.#totals, this.#given.rows.length, totals);
  }

  async #apply({ members, changes, flags }: RoundChanges): Promise<void> {
    if (members.length === 0) return;
    const [commands, { rows, places }] = [this.#commands, this.#given];
    const buffers = [commands.upload("flags", pairsOf(members, flags)), this.#variables];
    const moved = nonZeros(changes);
    const columns = pick(rows, pick(places, pick(members, moved)));
    await this.#tiles.addProduct(this.#side, columns, gather(changes, moved), this.#totals);
    const workgroups = [Math.ceil(members.length / 64)] as const;
    commands.dispatch({ code: SET_FLAGS, params: [members.length], buffers, workgroups });
  }

  /** The slots with the kept variables in place, and CHOOSE's parameters for each group. */
  #layOutSlots(round: RoundChanges): { slots: Uint32Array; groups: { params: number[]; buckets: number }[] } {
    const { capacity, groupStarts } = this.#given;
    const kept = keptOf(round);
    const buckets = Math.floor((capacity - kept.length) / (2 * round.leastRising.length));
    const slots = new Uint32Array(capacity).fill(EMPTY);
    const salt = Math.imul(++this.#round, 0x9e3779b1) >>> 0;
    let used = 0;
    const groups = Array.from(round.leastRising, (least, group) => {
      const [start, end, most] = [groupStarts[group], groupStarts[group + 1], round.mostFalling[group]];
      for (let k = 0; k < kept.length; k++) if (kept[k] >= start && kept[k] < end) slots[used++] = kept[k];
      const band = round.drawsAtRandom && most > least ? BAND * (most - least) : 0;
      const floats = [Math.min(least, LARGEST), Math.max(most, -LARGEST), band].map(floatBits);
      const params = [start, end, buckets, used, salt, ...floats];
      used += 2 * buckets;
      return { params, buckets };
    });
    return { slots, groups };
  }
}

function keptOf({ members, flags }: RoundChanges): number[] {
  const kept: number[] = [];
  for (let k = 0; k < members.length; k++) if (flags[k] & KEPT) kept.push(members[k]);
  return kept;
}

function pairsOf(members: Int32Array, flags: Uint8Array): Uint32Array {
  const pairs = new Uint32Array(2 * members.length);
  for (let k = 0; k < members.length; k++) {
    pairs[2 * k] = members[k];
    pairs[2 * k + 1] = flags[k];
  }
  return pairs;
}

function variablesOf({ slopes, places, flags }: ResidentVariables): Uint32Array {
  const words = new Uint32Array(3 * slopes.length);
  const floats = new Float32Array(words.buffer);
  for (let k = 0; k < slopes.length; k++) {
    floats[3 * k] = slopes[k];
    words[3 * k + 1] = places[k];
    words[3 * k + 2] = flags[k];
  }
  return words;
}

function setIn(bytes: ArrayBuffer): NextSet {
  const [words, floats] = [new Uint32Array(bytes), new Float32Array(bytes)];
  const [settled, size] = words;
  const [members, totals] = [new Int32Array(size), new Float64Array(size)];
  for (let k = 0, at = 4; k < size; k++, at += 4) {
    totals[k] = floats[at] + floats[at + 1];
    members[k] = words[at + 2];
  }
  return { members, totals, settled };
}
