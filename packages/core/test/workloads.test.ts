// Public data sets against published and reference results.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { parseLibsvm } from "@svm/data";
import { hingeObjective } from "@svm/linear";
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

  test.each(readCases("workloads.json").linear)("linear $name", ({ name, options, primalObjective, testAccuracy }) => {
    const [train, held] = read(name);
    const subjects = [
      [new core.LinearSVC(options), 1e-3],
      [new core.SGDClassifier(options), 0.02],
      [new core.SVC({ ...options, kernel: "linear" }), 1e-3],
    ];
    for (const [estimator, tolerance] of subjects) {
      const model = estimator.fit(train.X, train.y);
      expect(model.report).toMatchObject({ converged: true, warnings: [] });
      expectClose(
        hingeObjective(train.X, train.y, { weights: model.weights, intercept: model.intercept }),
        primalObjective,
        tolerance,
      );
      expectClose(model.score(held.X, held.y), testAccuracy, 0.003, 1);
    }
  });

  test("Nystroem with LinearSVC comes within half a point of the exact kernel on a9a", () => {
    const [train, held] = read("a9a");
    const { options, testAccuracy } = readCases("workloads.json").kernel[0];
    const model = new core.Pipeline([new core.Nystroem({ gamma: options.gamma }), new core.LinearSVC()]).fit(
      train.X,
      train.y,
    );
    expectClose(model.score(held.X, held.y), testAccuracy, 0.005, 1);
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
