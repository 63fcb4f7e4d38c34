import type { SmoBackend, Workspaces } from "@svm/qp/internal";
import { type Addon, allocating, type OutOfMemory } from "./addon.js";

export function nativeSmo(addon: Addon, workspaces: Workspaces, outOfMemory: OutOfMemory): SmoBackend {
  const alignedStart = (buffer: ArrayBuffer): number => addon.alignedStart(new Int32Array(buffer, 0, 1));
  return {
    stepCost: 0.25,

    open(shape) {
      const { state, release } = workspaces.state(shape, alignedStart);
      const { header } = state;
      return {
        state,
        release,
        loops: {
          findExtremes: () => addon.findExtremes(header),
          shrink: () => addon.shrink(header),
          select: (keep, salt, violation, unit) => addon.select(header, keep, salt, violation, unit),
          takeSteps: (tolerance, maxSteps, unit, floor) => addon.takeSteps(header, tolerance, maxSteps, unit, floor),
          finish: () => addon.finish(header),
          combineRows: () => addon.combineRows(header),
          addTotals: () => addon.addTotals(header),
        },
      };
    },

    openBatch(shape) {
      const { arrays, release } = workspaces.batch(shape, alignedStart);
      const { problems, steps, costs, start, x, products, values } = arrays;
      const isDouble = +(shape.precision === "f64");
      return {
        ...arrays,
        release,
        solve: (first, count, tol, pool) =>
          allocating(outOfMemory, () =>
            addon.solveBatch(
              pool?.threads ?? 1,
              isDouble,
              first,
              count,
              tol,
              problems,
              steps,
              costs,
              start,
              x,
              products,
              values,
            ),
          ),
      };
    },
  };
}
