// A game's players are groups of features. A coalition's value is the decision for a row that has those players' features
// from the row that is explained, and all others from the typical row. A player's Shapley value is what it adds to the
// players before it, on average over all their orders.

import { CsrMatrix, Random, range, remedy, SvmError } from "@svm/linalg";

export interface Game {
  /** The features that either row has, rising, and their values in each. */
  readonly features: Int32Array;
  readonly own: Float64Array;
  readonly typical: Float64Array;
  /** For each of those features, or −1 where the two rows agree. */
  readonly playerOf: Int32Array;
  readonly players: number;
  /** Of the rows. */
  readonly width: number;
}

export type Decide = (rows: CsrMatrix) => Float64Array;

/** Up to this many players, every coalition is tried. */
const MOST_EXACT_PLAYERS = 12;
/** With more, about this many coalitions are, in at least this many orders. */
const SAMPLED_COALITIONS = 4096;
const FEWEST_ORDERS = 8;
const MOST_PLAYERS = 4096;
/** Values of the mixed rows that are held at one time. */
const BATCH_VALUES = 2 ** 20;

export function valuesOf(
  { features, own, typical, playerOf, width }: Game,
  decide: Decide,
  count: number,
  has: (coalition: number, player: number) => boolean,
): Float64Array {
  const { length } = features;
  const batchSize = Math.ceil(BATCH_VALUES / (length + 1));
  const decisions = new Float64Array(count);
  for (let first = 0; first < count; first += batchSize) {
    const rows = Math.min(batchSize, count - first);
    const values = new Float64Array(rows * length);
    const indices = new Int32Array(values.length);
    for (let row = 0; row < rows; row++) {
      indices.set(features, row * length);
      for (let k = 0; k < length; k++)
        values[row * length + k] = playerOf[k] >= 0 && has(first + row, playerOf[k]) ? own[k] : typical[k];
    }
    const indptr = range(rows + 1).map((row) => row * length);
    decisions.set(decide(new CsrMatrix(rows, width, indptr, indices, values)), first);
  }
  return decisions;
}

/** For any decision function. */
export function shapleyValues(game: Game, decide: Decide, seed: number | undefined): Float64Array {
  if (game.players <= MOST_EXACT_PLAYERS) return byCoalitions(game, decide);
  if (game.players <= MOST_PLAYERS) return byOrders(game, decide, new Random(seed));
  throw new SvmError(
    "TOO_LARGE",
    `A row differs from the typical one in ${game.players} columns or words, and this kernel's limit is ${MOST_PLAYERS}.`,
    [remedy("Fit a linear, RBF or Laplacian kernel", "kernel")],
  );
}

/** A coalition is a number with a bit for each player. */
function byCoalitions(game: Game, decide: Decide): Float64Array {
  const { players } = game;
  const has = (coalition: number, player: number): boolean => ((coalition >> player) & 1) === 1;
  const values = valuesOf(game, decide, 2 ** players, has);
  // The share of the orders in which a given set of this size comes just before the player.
  const shares = [1 / players];
  for (let size = 1; size < players; size++) shares.push((shares[size - 1] * size) / (players - size));
  const sizes = new Uint8Array(values.length);
  const result = new Float64Array(players);
  for (const [coalition, value] of values.entries()) {
    sizes[coalition] = sizes[coalition >> 1] + (coalition & 1);
    for (let player = 0; player < players; player++)
      if (!has(coalition, player))
        result[player] += shares[sizes[coalition]] * (values[coalition | (1 << player)] - value);
  }
  return result;
}

/** Each random order is also taken backwards, which makes the estimate exact for interactions of two players. */
function byOrders(game: Game, decide: Decide, random: Random): Float64Array {
  const { players } = game;
  const steps = players + 1;
  const count = Math.max(2 * Math.round(SAMPLED_COALITIONS / steps / 2), FEWEST_ORDERS);
  // For each order, each player's place in it.
  const orders: Int32Array[] = [];
  while (orders.length < count) {
    const places = random.shuffle(range(players));
    const backwards = places.map((place) => players - 1 - place);
    orders.push(places, backwards);
  }
  const values = valuesOf(game, decide, count * steps, (k, player) => orders[(k / steps) | 0][player] < k % steps);
  const result = new Float64Array(players);
  for (const [k, places] of orders.entries())
    for (const [player, place] of places.entries())
      result[player] += (values[k * steps + place + 1] - values[k * steps + place]) / count;
  return result;
}
