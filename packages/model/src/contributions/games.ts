// From a model's rows to their games. The two rows are mixed after the steps that take each column on its own, and
// before those that take several together.

import type { Rows, Step } from "@svm/features";
import { Scaling, TableEncoding, TextEncoding } from "@svm/features";
import { toFittedWidth } from "@svm/features/internal";
import { CsrMatrix, forEachRow, type Matrix } from "@svm/linalg";
import { type Profile, profileOf } from "../state/profile.js";
import type { DecisionState } from "../state/state.js";
import type { Owners } from "./owners.js";
import type { Game } from "./shapley.js";

export interface Encoded {
  readonly rows: Matrix;
  /** One row. */
  readonly typical: Matrix;
  /** The steps that are still to come. */
  readonly steps: readonly Step[];
}

/** A text's typical row is empty. A model that kept no profile has its support vectors' instead, or else a row of zeros. */
export function encode(state: DecisionState, X: Rows): Encoded {
  const [first, ...later] = state.steps;
  const width = first?.inputWidth ?? state.columns;
  let steps = later;
  let rows: Matrix;
  let typical: Matrix | undefined;
  if (first instanceof TableEncoding) {
    rows = first.encodeColumns(X);
    typical = first.typicalFeatures();
    if (first.contrasting) steps.unshift(first.contrasting);
  } else if (first instanceof TextEncoding) {
    rows = first.transform(X);
    typical = first.transform([""]);
  } else {
    steps = [...state.steps];
    rows = toFittedWidth(X, width, state.origin.type === "libsvm");
    typical = state.profile && rowOf(state.profile, width);
  }
  for (; steps[0] instanceof Scaling; steps.shift()) {
    rows = steps[0].transform(rows);
    typical &&= steps[0].transform(typical);
  }
  typical ??= rowOf(state.form === "kernel" && steps.length === 0 ? profileOf(state.supportVectors) : undefined, width);
  return { rows, typical, steps };
}

export function rowOf(profile: Profile | undefined, width: number): CsrMatrix {
  const { columns = [], means = [] } = profile ?? {};
  return new CsrMatrix(1, width, [0, columns.length], columns, means);
}

/** The features that have the same owners are one player. The list has each player's owners. */
export function gameOf({ rows, typical }: Encoded, row: number, ownersOf: Owners): [Game, ReturnType<Owners>[]] {
  const own = entriesOf(rows, row);
  const usual = entriesOf(typical, 0);
  const features = Int32Array.from(new Set([...own.keys(), ...usual.keys()])).sort();
  const players = new Map<string, number>();
  const owners: ReturnType<Owners>[] = [];
  const playerOf = features.map((feature) => {
    if (own.get(feature) === usual.get(feature)) return -1;
    const names = ownersOf(feature);
    const key = JSON.stringify(names);
    if (!players.has(key)) players.set(key, owners.push(names) - 1);
    return players.get(key) as number;
  });
  const game = {
    features,
    own: Float64Array.from(features, (feature) => own.get(feature) ?? 0),
    typical: Float64Array.from(features, (feature) => usual.get(feature) ?? 0),
    playerOf,
    players: owners.length,
    width: Math.max(rows.cols, typical.cols),
  };
  return [game, owners];
}

function entriesOf(X: Matrix, row: number): Map<number, number> {
  const entries = new Map<number, number>();
  const visit = (_row: number, features: Int32Array, values: Float64Array): void => {
    for (const [k, value] of values.entries()) if (value !== 0) entries.set(features[k], value);
  };
  forEachRow(X, visit, Int32Array.of(row));
  return entries;
}
