// Fits against scikit-learn's at a tight tolerance.
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import * as core from "../src/index.js";

const { X, Xtest, targets, sampleWeight, fits } = readCases("decisions.json");

describe.each(["auto", "smo", "active-set"])("solver %s", (solver) => {
  test.each(fits)("$estimator $options on $target, weighted: $weighted", (fit) => {
    const y = targets[fit.target];
    const model = new core[fit.estimator]({ ...fit.options, solver, tol: 1e-9 }).fit(
      X,
      y,
      fit.weighted ? { sampleWeight } : {},
    );
    expect(model.report).toMatchObject({ converged: true, warnings: [] });
    expect(core.certify(model, X, y).kktViolation).toBeLessThan(1.1e-9);
    expectClose(model.predict(Xtest), fit.predict, 1e-3, 1);
    if (fit.decision) expectClose(model.decisionFunction(Xtest), fit.decision, 1e-3, 1);
    if (fit.pairwiseLibsvmSign)
      expectClose(
        model.pairwiseDecisions(Xtest),
        fit.pairwiseLibsvmSign.flat().map((value) => -value),
        1e-3,
        1,
      );
  });
});
