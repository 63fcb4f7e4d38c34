// Runs of characters as the nodes of a trie. A text has about four for each of its characters, and making a string of each
// would take most of a fit's time.

import type { IntList } from "./counts.js";
import type { NgramRange } from "./terms.js";

const SPACE = 32;
/** Each slot of the hash table holds a parent, a code point and their child. A child of 0 marks a free slot. */
const SLOT = 3;

export class Trie {
  /** The number of nodes. Node 0 is the empty run, and a node comes after its parent. */
  size = 1;
  #slots = new Int32Array(SLOT * 1024);
  #shift = 22;

  /** The node of the run `parent` with one more character, which is added if it is new. */
  child(parent: number, point: number): number {
    const slots = this.#slots;
    const at = this.#find(parent, point);
    if (slots[at + 2] !== 0) return slots[at + 2];
    slots[at] = parent;
    slots[at + 1] = point;
    slots[at + 2] = this.size++;
    if (2 * SLOT * this.size > slots.length) this.#grow();
    return this.size - 1;
  }

  /** Every node's run, and the nodes in their order by code point. */
  list(): { runs: string[]; order: Int32Array } {
    const { size } = this;
    const slots = this.#slots;
    const [parents, points] = [new Int32Array(size), new Int32Array(size)];
    // Sorted, these keys give the nodes by their last character. A node is below 2³¹ and a code point below 2²¹.
    const keys = new Float64Array(size);
    for (let at = 0; at < slots.length; at += SLOT) {
      const node = slots[at + 2];
      if (node === 0) continue;
      parents[node] = slots[at];
      points[node] = slots[at + 1];
      keys[node] = slots[at + 1] * 2 ** 31 + node;
    }
    keys.sort();
    const runs = [""];
    const below = new Int32Array(size);
    for (let node = 1; node < size; node++) runs.push(runs[parents[node]] + String.fromCodePoint(points[node]));
    for (let node = size - 1; node > 0; node--) below[parents[node]] += below[node] + 1;
    // A node's place is after its parent, and after its earlier siblings with all that is below them.
    const [places, taken] = [new Int32Array(size), new Int32Array(size)];
    for (let k = 1; k < size; k++) {
      const node = keys[k] - Math.floor(keys[k] / 2 ** 31) * 2 ** 31;
      places[node] = taken[parents[node]] + 1;
      taken[parents[node]] += below[node] + 1;
    }
    const order = new Int32Array(size);
    for (let node = 1; node < size; node++) {
      places[node] += places[parents[node]];
      order[places[node]] = node;
    }
    return { runs, order };
  }

  #find(parent: number, point: number): number {
    const slots = this.#slots;
    let at = SLOT * (Math.imul(Math.imul(parent, 0x2c1b3c6d) ^ point, 0x9e3779b1) >>> this.#shift);
    while (slots[at + 2] !== 0 && (slots[at] !== parent || slots[at + 1] !== point))
      at = at + SLOT === slots.length ? 0 : at + SLOT;
    return at;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(4 * old.length);
    this.#slots = slots;
    this.#shift -= 2;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 2] === 0) continue;
      const at = this.#find(old[from], old[from + 1]);
      slots[at] = old[from];
      slots[at + 1] = old[from + 1];
      slots[at + 2] = old[from + 2];
    }
  }
}

/** The nodes of the terms that `forEachCharNgram` visits, which it adds if they are new. */
export function listNodes(trie: Trie, word: string, ngrams: NgramRange, out: IntList): void {
  const points = [SPACE];
  for (let at = 0; at < word.length; at++) {
    const point = word.codePointAt(at) as number;
    points.push(point);
    if (point > 0xffff) at++;
  }
  const length = points.push(SPACE);
  const least = Math.min(ngrams[0], length);
  for (let first = 0; first + least <= length; first++) {
    for (let at = first, node = 0, end = Math.min(first + ngrams[1], length); at < end; at++) {
      node = trie.child(node, points[at]);
      if (at - first + 1 >= least) out.push(node);
    }
  }
}
