import { CsrMatrix, Random, toMatrix } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { csrParts, randomRows } from "../../../test-support/samples.js";
import { SVC, SVR } from "../src/index.js";
import { withSharedDecisions } from "../src/selection/shared-decisions.js";

const random = new Random(1);
const rows = randomRows(random, 90, 4, 0.7);
const heldOut = toMatrix(randomRows(random, 20, 4));
const amounts = rows.map(([a, b]) => a * b + a);

test.each([
  [SVC, {}, amounts.map((amount) => amount > 0), (model) => model.decisionFunction(heldOut)],
  [
    SVC,
    { kernel: "poly" },
    amounts.map((amount) => Math.sign(Math.round(amount))),
    (model) => model.pairwiseDecisions(heldOut),
  ],
  [SVR, { kernel: { type: "sum", kernels: ["laplacian", "linear"] } }, amounts, (model) => model.predict(heldOut)],
])("the models of a path decide together as each does alone: %#", (Estimator, options, y, decide) => {
  for (const X of [rows, new CsrMatrix(...csrParts(rows))]) {
    const models = [0.1, 3, 100].map((C) => new Estimator({ ...options, C }).fit(X, y));
    const shared = withSharedDecisions(models, X, heldOut);
    for (const [k, model] of models.entries()) {
      expect(shared[k]).not.toBe(model);
      expectClose(decide(shared[k]), decide(model), 1e-10);
    }
  }
});
