import { describe, isList, isRecord, SvmError } from "@svm/linalg";
import type { Recipe } from "../estimators/recipe.js";

/** The values to try for each option. Every combination is a point. */
export type Grid = Readonly<Record<string, ArrayLike<unknown>>>;
export type GridPoint = Readonly<Record<string, unknown>>;

const MAX_POINTS = 100_000;

/** In order, with the last option changing fastest. Several grids follow one another. */
export function pointsOf(given: Grid | readonly Grid[]): GridPoint[] {
  const grids: readonly unknown[] = Array.isArray(given) && given.length > 0 ? given : [given];
  const axes = grids.map((grid) => {
    if (!isRecord(grid))
      throw new SvmError("INVALID_OPTION", `The grid must be an object such as { C: [1, 10] }, got ${describe(grid)}.`);
    return Object.entries(grid).map(([name, values]) => {
      if (isList(values) && values.length > 0) return { name, values: Array.from(values) };
      throw new SvmError(
        "INVALID_OPTION",
        `The grid's ${name} must be an array of one or more values, got ${describe(values)}.`,
      );
    });
  });
  const count = axes.reduce(
    (total, grid) => total + grid.reduce((product, { values }) => product * values.length, 1),
    0,
  );
  if (count > MAX_POINTS)
    throw new SvmError(
      "TOO_LARGE",
      `The grid has ${count} points, over the limit of ${MAX_POINTS}. Try a coarse grid first.`,
    );
  return axes.flatMap((grid) =>
    grid.reduce<GridPoint[]>(
      (points, { name, values }) => points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
      [{}],
    ),
  );
}

/** Each option goes to the last step that has it, such as gamma to a `Nystroem`, or else to the estimator. */
export function recipeAt(recipe: Recipe, point: GridPoint): Recipe {
  const ownerOf = (name: string): number => {
    const owner = recipe.findLastIndex(({ options }) => Object.hasOwn(options, name));
    return owner < 0 ? recipe.length - 1 : owner;
  };
  return recipe.map(({ name, options }, place) => ({
    name,
    options: {
      ...options,
      ...Object.fromEntries(Object.entries(point).filter(([option]) => ownerOf(option) === place)),
    },
  }));
}

/** The indices of the points, grouped so that a group differs only in C, in ascending order of C. */
export function pathsAmong(points: readonly GridPoint[], places: readonly number[]): number[][] {
  const ids = new Map<unknown, number>();
  const idOf = (value: unknown): number => ids.get(value) ?? ids.set(value, ids.size).size - 1;
  const paths = new Map<string, number[]>();
  for (const place of places) {
    const { C, ...others } = points[place];
    const key =
      C === undefined ? `${place}` : JSON.stringify(Object.entries(others).map(([name, value]) => [name, idOf(value)]));
    if (!paths.get(key)?.push(place)) paths.set(key, [place]);
  }
  return [...paths.values()].map((path) => path.sort((a, b) => Number(points[a].C) - Number(points[b].C) || 0));
}
