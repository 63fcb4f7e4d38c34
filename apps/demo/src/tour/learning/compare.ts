// One RBF machine on the points and their useless columns, fitted with equal weights and with those the library learns.

import { SVC, trainModel } from "@svm/core";
import { Random } from "@svm/linalg";
import { checkFolds } from "../../fitting/checks.js";
import { type Failure, PLOT_EXTENT } from "../../fitting/messages.js";
import type { Point } from "../../scene/scene.js";
import { type Comparison, type LearningJob, MAP_SIZE, type WeightedFit } from "./messages.js";

const middleOf = (cell: number): number => PLOT_EXTENT * ((2 * cell + 1) / MAP_SIZE - 1);

const CELLS = Array.from({ length: MAP_SIZE ** 2 }, (_, cell) => ({
  x: middleOf(cell % MAP_SIZE),
  y: -middleOf(Math.floor(cell / MAP_SIZE)),
}));

/** Each place, followed by random numbers of about the same spread. */
function withUselessColumns(places: readonly Pick<Point, "x" | "y">[], count: number, seed: number): number[][] {
  const random = new Random(seed);
  return places.map(({ x, y }) => [x, y, ...Array.from({ length: count }, () => 2 * random.uniform() - 1)]);
}

async function learnWeights(X: readonly number[][], y: readonly number[]): Promise<number[]> {
  const names = X[0].map((_, column) => `x${column + 1}`);
  const rows = X.map((row, at) => ({
    ...Object.fromEntries(names.map((name, column) => [name, row[column]])),
    class: `class ${y[at]}`,
  }));
  const types = Object.fromEntries(names.map((name) => [name, "number" as const]));
  const { model } = await trainModel({ rows }, { target: "class", types, search: {}, holdOut: 0 });
  return names.map((name) => {
    const column = model.table?.find((some) => some.name === name);
    return column && column.type !== "ignore" ? (column.weight ?? 1) : 0;
  });
}

export async function compareWeights({
  points,
  testPoints,
  useless,
  C,
  gamma,
}: LearningJob): Promise<Comparison | Failure> {
  const failure = checkFolds("classes", points);
  if (failure) return failure;
  const X = withUselessColumns(points, useless, 1);
  const y = points.map(({ label }) => label);
  const testX = withUselessColumns(testPoints, useless, 2);
  const testY = testPoints.map(({ label }) => label);
  const cells = withUselessColumns(CELLS, useless, 3);

  const fitWith = (shares: readonly number[]): WeightedFit => {
    // The squares add up to 2, as those of the plot's two columns do, so that γ means the same in every fit.
    const scale = Math.SQRT2 / Math.hypot(...shares);
    const weights = shares.map((share) => scale * share);
    const weigh = (rows: number[][]): number[][] => rows.map((row) => row.map((value, j) => value * weights[j]));
    const model = new SVC({ kernel: "rbf", C, gamma }).fit(weigh(X), y);
    const testScore = testX.length > 0 ? model.score(weigh(testX), testY) : undefined;
    return { weights, map: model.predict(weigh(cells)), testScore };
  };
  return { kind: "comparison", equal: fitWith(X[0].map(() => 1)), learned: fitWith(await learnWeights(X, y)) };
}
