// Fits against scikit-learn's at a tight tolerance.
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import * as core from "../src/index.js";

const { X, Xtest, targets, fits } = readCases("decisions.json");
const unweighted = fits.filter((fit) => fit.estimator === "SVC" && !fit.weighted && !fit.options.classWeight);

test.each(unweighted)("$estimator $options on $target", (fit) => {
  const model = new core[fit.estimator]({ ...fit.options, tol: 1e-9 }).fit(X, targets[fit.target]);
  expect(model.report.converged).toBe(true);
  expect(model.predict(Xtest)).toEqual(fit.predict);
  if (fit.decision) expectClose(model.decisionFunction(Xtest), fit.decision, 1e-3, 1);
  else
    expectClose(
      model.pairwiseDecisions(Xtest),
      fit.pairwiseLibsvmSign.flat().map((value) => -value),
      1e-3,
      1,
    );
});
