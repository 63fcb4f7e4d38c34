// The quicker routes that large data takes must end where the plain ones do.
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { randomClasses } from "../../../test-support/samples.js";
import { certify, NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "../src/index.js";

const random = new Random(1);
const distinct = Array.from({ length: 300 }, () => Array.from({ length: 12 }, () => +(random.uniform() < 0.3)));
const picks = Array.from({ length: 1500 }, (_, k) => (k % 3 === 0 ? 0 : random.integer(300)));
const X = picks.map((pick) => distinct[pick]);
const y = X.map((row) => (row[0] + row[1] + row[2] + random.integer(2)) % 3);
const sampleWeight = X.map(() => [0, 0.3, 1, 2][random.integer(4)]);

test.each([SVC, NuSVC, SVR, NuSVR, OneClassSVM].map((Type) => [Type.name, Type]))(
  "%s merges repeated rows without changing the optimum",
  (name, Type) => {
    const options = { gamma: 0.2, tol: 1e-6, ...(name === "NuSVC" && { nu: 0.7 }) };
    const model = new Type(options).fit(X, y, { sampleWeight });
    const { kktViolation, infeasibility, dualObjective } = certify(model, X, y);
    expect([model.report.converged, kktViolation <= 1e-6, infeasibility < 1e-9]).toEqual([true, true, true]);
    // No rows are merged under a combined kernel.
    const unmerged = new Type({ ...options, kernel: { type: "sum", kernels: ["rbf"] } }).fit(X, y, { sampleWeight });
    expectClose(dualObjective, unmerged.report.dualObjective, 1e-6);
  },
);

test.each([
  ["short rows", 4200, 4, 1],
  ["long rows that stand in panels", 2300, 60, 1],
  ["wide rows, a panel at a time", 2300, 800, 0.08],
])("%s reach a certified optimum, the same on any threads", (_, rows, cols, density) => {
  const data = randomClasses(new Random(2), rows, cols, 2, density);
  const [one, three] = [1, 3].map((threads) => new SVC({ C: 3, threads }).fit(data.X, data.y));
  expect(three.dualCoef).toEqual(one.dualCoef);
  expect(certify(one, data.X, data.y).kktViolation).toBeLessThanOrEqual(1e-3);
});

test("Newton's steps reach pair steps' optimum in a fraction of the steps", () => {
  const data = randomClasses(new Random(3), 400, 2);
  const [auto, pairs] = ["auto", "smo"].map(
    (solver) => new SVC({ C: 1e4, gamma: 0.1, solver }).fit(data.X, data.y).report,
  );
  expectClose(auto.dualObjective, pairs.dualObjective, 1e-5);
  expect([auto.solver, auto.iterations < pairs.iterations / 10]).toEqual(["smo", true]);
});

test("many classes give a row the same decisions alone as in a batch", () => {
  const data = randomClasses(new Random(4), 1200, 3, 9);
  const model = new SVC().fit(data.X, data.y);
  const rows = data.X.slice(0, 40);
  expect(rows.map((row) => model.pairwiseDecisions([row])[0])).toEqual(model.pairwiseDecisions(rows));
  expectClose(
    model.pairwiseDecisions(rows).map((pairs) => pairs[5]),
    model.machines[5].decisionFunction(rows),
    1e-5,
  );
});
