// The old solution as a start. A fit takes its coefficients by row number, so the support vectors are sought among the new rows.

import { forEachRow, gather, type Matrix, range } from "@svm/linalg";
import type { AnyModel } from "@svm/model";
import { prepareInput, withState } from "@svm/model/internal";
import type { Subset } from "../workflow/subset.js";
import { classesIn } from "./classes.js";

/** With a smaller share of the support vectors left, the start is no better than none. */
const LEAST_FOUND = 0.5;

/** A linear model keeps no rows to seek, and its fit is quick. */
export function startFrom(model: AnyModel, rows: Subset): AnyModel | undefined {
  const { state, runtime } = model;
  if (state.form !== "kernel" || state.origin.type !== "fit") return undefined;
  const classes = classesIn(rows);
  if (
    state.kind === "classifier" &&
    (classes.size !== state.classes.length || !state.classes.every((label) => classes.has(label)))
  )
    return undefined;
  const places = new Map<number, number[]>();
  for (const [row, key] of checksumsOf(prepareInput(state, rows.X, runtime)).entries())
    if (!places.get(key)?.push(row)) places.set(key, [row]);
  const rowOf = Int32Array.from(checksumsOf(state.supportVectors), (key) => places.get(key)?.pop() ?? -1);
  if (rowOf.filter((row) => row >= 0).length < LEAST_FOUND * rowOf.length) return undefined;
  // Each machine's vectors must stay in the order of their rows.
  const order = range(rowOf.length)
    .filter((vector) => rowOf[vector] >= 0)
    .sort((a, b) => rowOf[a] - rowOf[b]);
  const placeOf = new Int32Array(rowOf.length).fill(-1);
  for (const [place, vector] of order.entries()) placeOf[vector] = place;
  const machines = state.machines.map((machine) => {
    const moved = machine.support.map((vector) => placeOf[vector]);
    const found = range(moved.length)
      .filter((k) => moved[k] >= 0)
      .sort((a, b) => moved[a] - moved[b]);
    return { ...machine, support: found.map((k) => moved[k]), coef: gather(machine.coef, found) };
  });
  return withState(model, {
    machines,
    supportIndices: order.map((vector) => rowOf[vector]),
    supportVectors: state.supportVectors.selectRows(order),
    hasRows: true,
  });
}

/** A false match only makes a worse start. Values are rounded as a model may have been saved. */
function checksumsOf(X: Matrix): Float64Array {
  const checksums = new Float64Array(X.rows);
  forEachRow(X, (row, columns, values) => {
    for (let k = 0; k < values.length; k++) checksums[row] += Math.fround(values[k]) * Math.sqrt(columns[k] + Math.PI);
  });
  return checksums;
}
