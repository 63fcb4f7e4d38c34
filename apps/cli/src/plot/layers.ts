// What a model gives over a grid of points, as levels to outline.

import type { Classifier, Label, Matrix, Model, Regressor } from "@svm/core";
import { CLASS_COLOURS, colourAt } from "./colours.js";

export const GRID = { across: 132, up: 100 } as const;

export interface Layer {
  readonly role: "region" | "boundary" | "margin";
  readonly colour?: string;
  /** One for each point of the grid. The outline goes round those that are at least `level`. */
  readonly values: ArrayLike<number>;
  readonly level: number;
}

/** For each class, its score minus the best score of the other classes. Its margin lies where that is 1. */
function leadsOf(model: Classifier, grid: Matrix): Float64Array[] {
  const count = model.classes.length;
  if (count === 2) {
    const decisions = model.decisionFunction(grid);
    return [decisions.map((value) => -value), decisions];
  }
  if (model.machines[0].classes[0] === false) return model.machines.map((machine) => machine.decisionFunction(grid));
  const leads = model.classes.map(() => new Float64Array(grid.rows).fill(Infinity));
  for (const [row, decisions] of model.pairwiseDecisions(grid).entries()) {
    for (let first = 0, pair = 0; first < count; first++) {
      for (let second = first + 1; second < count; second++, pair++) {
        leads[first][row] = Math.min(leads[first][row], -decisions[pair]);
        leads[second][row] = Math.min(leads[second][row], decisions[pair]);
      }
    }
  }
  return leads;
}

export function classLayers(model: Exclude<Model, Regressor>, grid: Matrix): Layer[] {
  if (model.kind === "one-class") {
    const values = model.decisionFunction(grid);
    return [
      { role: "region", colour: CLASS_COLOURS[0], values, level: 0 },
      { role: "boundary", values, level: 0 },
    ];
  }
  const predicted: Label[] = model.predict(grid);
  const leads = leadsOf(model, grid);
  return model.classes.flatMap((label, k): Layer[] => {
    // The prediction decides which side a grid point is on. The score only places the line between two grid points.
    const values = leads[k].map((lead, row) => {
      const rival = leads.reduce((most, other, j) => (j === k ? most : Math.max(most, other[row])), -Infinity);
      const gap = model.threshold ? leads[1][row] - model.threshold.decision : lead - rival;
      return (predicted[row] === label ? 1 : -1) * Math.max(Math.abs(gap), 1e-12);
    });
    const colour = CLASS_COLOURS[k % CLASS_COLOURS.length];
    return [
      { role: "region", colour, values, level: 0 },
      { role: "boundary", values, level: 0 },
      { role: "margin", values: leads[k], level: 1 },
    ];
  });
}

/** Over one feature: the curve and its tube. `heights` is the target's value at each point of the grid. */
export function curveLayers(model: Regressor, grid: Matrix, heights: readonly number[]): Layer[] {
  const gaps = model.predict(grid).map((value, row) => value - heights[row]);
  const tube = (model.report.stopReason === "imported" ? [] : [-1, 1]).map(
    (side): Layer => ({ role: "margin", values: gaps, level: side * model.epsilon }),
  );
  return [{ role: "boundary", values: gaps, level: 0 }, ...tube];
}

/** Over a plane: bands of equal prediction between `least` and `most`. */
export function bandLayers(model: Regressor, grid: Matrix, least: number, most: number): Layer[] {
  const values = model.predict(grid);
  const bands = 10;
  return Array.from({ length: bands }, (_, k) => ({
    role: "region",
    colour: colourAt((k + 0.5) / bands),
    values,
    level: k === 0 ? -Number.MAX_VALUE : least + (k / bands) * (most - least),
  }));
}
