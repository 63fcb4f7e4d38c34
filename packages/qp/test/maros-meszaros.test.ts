import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { solveQP } from "../src/index.js";
import { filled, infeasibility, objectiveAt } from "./qp-problems.js";

function fromTriplets({ rows, cols, i, j, v }) {
  const matrix = filled(rows, () => new Float64Array(cols));
  for (const [k, value] of v.entries()) matrix[i[k]][j[k]] += value;
  return matrix;
}

test.skipIf(lacksSharedData)("the dense Maros–Mészáros problems reach their reference objectives", () => {
  const set = JSON.parse(gunzipSync(readFileSync(sharedPath("qp/maros-meszaros.json.gz"))).toString());
  expect(set).toHaveLength(62);
  const unsolved = {};
  for (const { name, P, q, G, h, A, b, lower, upper, objective } of set) {
    const problem = {
      P: fromTriplets(P),
      q,
      G: fromTriplets(G),
      h: h.map((side) => side ?? Infinity),
      A: fromTriplets(A),
      b,
      lower: lower.map((bound) => bound ?? -Infinity),
      upper: upper.map((bound) => bound ?? Infinity),
    };
    const result = solveQP(problem);
    if (result.status !== "optimal") {
      unsolved[name] = result.status;
      continue;
    }
    const scale = Math.max(1, Math.abs(objective));
    expect(Math.abs(objectiveAt(problem, result.x) - objective) / scale, name).toBeLessThan(1e-6);
    expect(infeasibility(problem, result.x), name).toBeLessThan(1e-6);
    expectClose(result.objective, objective, 1e-6, scale);
  }
  // The P of VALUES is slightly indefinite.
  expect(unsolved).toEqual({ VALUES: "nonconvex" });
});
