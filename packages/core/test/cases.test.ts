// Small, hard, ordinary inputs against exact optima. Where a case would accept a warning instead, the optimum is required.
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import * as core from "../src/index.js";

const KERNEL_ESTIMATORS = ["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"];
const cases = readCases("fits.json").filter(({ estimator }) => KERNEL_ESTIMATORS.includes(estimator));

const REFUSALS = {
  "nusvc-nu-too-small": ["NU_TOO_SMALL", /too small.*overlap.*Raise it.*\(nu\)/],
  "nu-infeasible": ["NU_INFEASIBLE", /nu = 0.5.* 1 .* -1 .*0.4615/],
  "weight-one-class-left": ["TOO_FEW_CLASSES", /sampleWeight, only one class.*positive weight/],
  "weight-negative": ["INVALID_DATA", /sampleWeight, index 4.*negative/],
  "labels-one-class": ["TOO_FEW_CLASSES", /y needs at least 2 classes, got 1/],
  "precomputed-not-square": ["SHAPE_MISMATCH", /must be square, got 6×2/],
  "nan-in-X": ["INVALID_DATA", /X, row 3, column 1.*NaN/],
  "nan-in-Xtest": ["INVALID_DATA", /row 0, column 0.*NaN/],
  "ragged-rows": ["SHAPE_MISMATCH", /row 5 has 1 value, expected 2/],
  "test-wider": ["SHAPE_MISMATCH", /3 features, but the model has 2/],
  "C-zero": ["INVALID_OPTION", /C must be a number > 0/],
  "hard-xor": ["NOT_SEPARABLE", /not separable.*rows 0, 1.*rows 2, 3/],
};

const WARNINGS = {
  "linear-unscaled": ["UNSCALED_FEATURES"],
  "svr-no-support-vectors": ["CONSTANT_MODEL"],
  "proba-tiny": ["ROUGH_PROBABILITIES"],
  "proba-nusvc-fold": ["ROUGH_PROBABILITIES"],
  "sigmoid-indefinite": ["INDEFINITE_KERNEL"],
  "precomputed-distances": ["INDEFINITE_KERNEL"],
};

function sparseOf(rows) {
  const indptr = [0, ...rows.map((_, row) => rows.slice(0, row + 1).flat().length)];
  return new core.CsrMatrix(rows.length, 2, indptr, ...[0, 1].map((part) => rows.flat().map((pair) => pair[part])));
}

describe.each(["auto", "active-set"])("solver %s", (solver) => {
  test.each(cases)("$id", ({ id, estimator, options, X, Xsparse, y, sampleWeight, Xtest, expect: expected }) => {
    const fit = () =>
      new core[estimator]({ ...options, solver }).fit(Xsparse ? sparseOf(Xsparse) : X, y, { sampleWeight });
    if (id in REFUSALS) return void expectRefusal(() => fit().predict(Xtest), ...REFUSALS[id]);
    if (solver === "active-set" && WARNINGS[id]?.includes("INDEFINITE_KERNEL"))
      return void expectRefusal(fit, "INDEFINITE_KERNEL");

    const model = core.loadModel(JSON.stringify(fit()));
    expect(model.report.converged).toBe(true);
    expect(model.report.warnings.map(({ code }) => code)).toEqual(WARNINGS[id] ?? []);
    // Such a case has no optimum, and the warning above is its answer.
    if (expected.error) return;
    if (model.kind === "regressor") expectClose(model.predict(Xtest), expected.predict, 0.02);
    else expect(model.predict(Xtest)).toEqual(expected.predict);
    if (expected.decision) expectClose(model.decisionFunction(Xtest), expected.decision, 0.02);
    if (expected.coef) expectClose(model.weights, expected.coef, 0.02);
    if ("intercept" in expected) {
      expectClose(
        model.intercept,
        expected.intercept,
        0.02,
        Math.max(...[expected.intercept, ...(expected.decision ?? expected.predict)].map(Math.abs)),
      );
    }
    if (expected.pairwiseLibsvmSign)
      expectClose(
        model.pairwiseDecisions(Xtest),
        expected.pairwiseLibsvmSign.flat().map((value) => -value),
        0.02,
      );
    if (expected.support) expect(model.supportIndices).toEqual(expected.support);
    if (expected.resolvedGamma) expect(model.kernel.gamma).toBe(expected.resolvedGamma);
  });
});
