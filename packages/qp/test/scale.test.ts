// With default options, the answer does not depend on the units of the matrix, the linear term or the bounds.
import { dot, Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { randomRows } from "../../../test-support/samples.js";
import { checkOptimality, solveQP, solveSMO } from "../src/index.js";

const SCALES = [1e-6, 1, 1e6];
const SIZE = 12;
const solvers = {
  solveSMO,
  solveQP: ({ sums, ...problem }) => solveQP({ ...problem, A: [problem.q.map(() => 1)], b: sums }),
};

/** A problem that is built around its optimum: a third of the variables on each bound, and a third free. */
function planted(seed, matrixScale, linearScale, boundScale, offset = 0) {
  const random = new Random(seed);
  const factors = randomRows(random, SIZE, 2 * SIZE);
  const P = factors.map((a) => factors.map((b) => matrixScale * dot(a, b)));
  const x = P.map((_, i) => boundScale * (offset + [0, 1, 0.2 + 0.6 * random.uniform()][i % 3]));
  const q = P.map((row, i) => linearScale * (3 + [1, -1, 0][i % 3] * random.uniform()) - dot(row, x));
  const lower = x.map(() => boundScale * offset);
  const upper = x.map(() => boundScale * (offset + 1));
  return { x, problem: { P, q, lower, upper, sums: [x.reduce((a, b) => a + b)] } };
}

test.each(Object.keys(solvers))("%s finds a planted optimum at every scale", (name) => {
  for (const matrixScale of SCALES) {
    for (const boundScale of SCALES) {
      for (const linearShare of [1e-6, 1, 1e3]) {
        for (const offset of [0, 1e4]) {
          const { x, problem } = planted(1, matrixScale, linearShare * matrixScale * boundScale, boundScale, offset);
          const found = solvers[name](problem);
          expect(found.status).toBe("optimal");
          expectClose(found.x, x, 1e-3, boundScale);
        }
      }
    }
  }
});

test.each(Object.keys(solvers))("%s finds the portfolio of least variance, whose weights go as 1/σ²", (name) => {
  for (const scale of [1e-10, 1e-4, 1e6]) {
    const variances = [1, 4, 0.5, 2, 1e-3, 30];
    const P = variances.map((variance, i) => variances.map((_, j) => (i === j ? scale * variance : 0)));
    const zeros = variances.map(() => 0);
    const { status, objective } = solvers[name]({ P, q: zeros, lower: zeros, upper: zeros.map(() => 1), sums: [1] });
    expect(status).toBe("optimal");
    expectClose(
      (2 * objective) / scale,
      1 / variances.reduce((total, variance) => total + 1 / variance, 0),
      1e-6,
      1e-3,
    );
  }
});

test("checkOptimality's gap bounds a point's excess, and is only rounding at the optimum", () => {
  for (const matrixScale of SCALES) {
    for (const boundScale of SCALES) {
      const { x, problem } = planted(2, matrixScale, matrixScale * boundScale, boundScale);
      const best = checkOptimality(problem, x);
      const other = checkOptimality(problem, x.toReversed());
      expect(best.gap).toBeLessThan(1e-10 * (other.objective - best.objective));
      expect(other.gap).toBeGreaterThan(other.objective - best.objective);
    }
  }
});
