// Public data sets against published and reference results.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseLibsvm } from "@svm/data";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { lacksSharedData, readCases, sharedPath } from "../../../test-support/data.js";
import * as core from "../dist/index.js";

const read = (name) =>
  ["train", "test"].map((part) => parseLibsvm(gunzipSync(readFileSync(sharedPath(`data/${name}.${part}.gz`)))));

describe.skipIf(lacksSharedData)("public data", () => {
  test.each(readCases("workloads.json").kernel)("$name", (workload) => {
    const [train, held] = read(workload.name);
    const model = new core[workload.estimator](workload.options).fit(train.X, train.y);
    expect(model.report).toMatchObject({ converged: true, warnings: [] });
    expectClose(model.report.dualObjective, workload.dualObjective, 1e-4);
    if (workload.testMse) {
      const squares = model.predict(held.X).map((f, row) => (f - held.y[row]) ** 2);
      expectClose(squares.reduce((a, b) => a + b) / squares.length, workload.testMse, 0.01);
    } else expectClose(model.score(held.X, held.y), workload.testAccuracy, 0.002, 1);
    const certificate = core.certify(model, train.X, train.y);
    expect(certificate.kktViolation).toBeLessThanOrEqual(1e-3);
    expectClose(certificate.dualObjective, workload.dualObjective, 1e-4);
  });

  test.each([
    ["svmguide1", false, {}, 2677, 2],
    ["svmguide1", true, {}, 3846, 2],
    ["svmguide1", true, { C: 2, gamma: 2 }, 3875, 2],
    ["svmguide3", false, {}, 1, 1],
    ["svmguide3", true, {}, 5, 1],
    ["svmguide3", true, { C: 128, gamma: 0.125 }, 36, 1],
  ])("the practical guide: %s, scaled %s, %j", (name, scaled, options, correct, slack) => {
    const [train, held] = read(name);
    const steps = [...(scaled ? [new core.MinMaxScaler()] : []), new core.SVC({ gamma: "auto", ...options })];
    const model = new core.Pipeline(steps).fit(train.X, train.y);
    expectClose(Math.round(model.score(held.X, held.y) * held.X.rows), correct, slack, 1);
  });
});
