// `trainModel`'s search of a grid. Where the best point is at the end of a default list, the list grows.

import type { Grid, GridPoint } from "../selection/grid.js";
import { pointsOf } from "../selection/grid.js";
import type { FailedPoint, ScoredPoint } from "../selection/grid-search.js";
import { scoreGrid, summarise } from "../selection/grid-search.js";
import type { Plan } from "../selection/plan.js";
import type { Found } from "./found.js";
import type { Tuning } from "./options.js";

const STEP = 4;
const MOST_WIDENINGS = 4;

/** `given` are the user's own lists, which stay as they are. With `isOver`, it stops between one path of C and the next. */
export async function searchWidening(
  plan: Plan,
  first: Grid,
  given: Grid,
  isOver?: () => boolean,
): Promise<Found["search"]> {
  const results: (ScoredPoint | FailedPoint)[] = [];
  let grid = first;
  const add = async (part: Grid, own: Plan): Promise<void> => {
    for (const piece of isOver ? pathsFromMiddle(part) : [part])
      if (results.length === 0 || !isOver?.()) results.push(...(await scoreGrid(own, piece)));
  };
  try {
    await add(grid, plan);
    for (let round = 0; round < MOST_WIDENINGS; round++) {
      const [wider] = ["C", "gamma"].flatMap((name) =>
        name in given ? [] : beyondEdge(name, grid, summarise(plan, results)),
      );
      if (!wider) break;
      const { name, value } = wider;
      await add({ ...grid, [name]: [value] }, { ...plan, onProgress: undefined });
      grid = { ...grid, [name]: [...Array.from(grid[name], Number), value].sort((a, b) => a - b) };
    }
  } finally {
    plan.session?.release();
  }
  const names = Object.keys(grid);
  const placesOf = (point: GridPoint): number[] => names.map((name) => Array.from(grid[name]).indexOf(point[name]));
  const inOrder = results.toSorted((a, b) => {
    const others = placesOf(b.options);
    return placesOf(a.options).reduce((order, place, k) => order || place - others[k], 0);
  });
  return { ...summarise(plan, grid === first && !isOver ? results : inOrder), grid };
}

/** The grid in pieces that differ only in C. The likeliest are in the middle of their lists, so those come first. */
function pathsFromMiddle(grid: Grid): Grid[] {
  const { C, ...others } = grid;
  const points = pointsOf(others);
  const fromMiddle = (k: number): number => Math.abs(k - points.length / 2);
  return [...points.keys()]
    .sort((a, b) => fromMiddle(a) - fromMiddle(b))
    .map((k) => Object.fromEntries(Object.keys(grid).map((name) => [name, name === "C" ? C : [points[k][name]]])));
}

/** The next value of a list, if the best point is at its end and clearly beats the points that are not. */
function beyondEdge(
  name: string,
  grid: Grid,
  { best, results }: Pick<Tuning, "best" | "results">,
): { name: string; value: number }[] {
  const values = Array.from(grid[name] ?? [], Number);
  const value = Number(best.options[name]);
  if (values.length < 3 || (value !== values[0] && value !== values.at(-1))) return [];
  const noise = best.deviation / Math.sqrt(best.scores.length);
  const hasRival = results.some(
    ({ options, score }) => options[name] !== value && score !== null && Math.abs(score - best.score) <= noise,
  );
  return hasRival ? [] : [{ name, value: value === values[0] ? value / STEP : value * STEP }];
}
