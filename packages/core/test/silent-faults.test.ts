// Inputs on which a fit can look finished and be wrong.
import { readFileSync } from "node:fs";
import { parseLibsvm } from "@svm/data";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { randomRows } from "../../../test-support/samples.js";
import * as svm from "../src/index.js";

const { LinearSVC, LinearSVR, MinMaxScaler, NuSVC, OneClassSVM, Pipeline, StandardScaler, SVC, SVR } = svm;
const read = (name) => parseLibsvm(readFileSync(fixturePath(`reports/${name}`), "utf8"));

describe.each([0.001, 0.003, 0.03])("points within %f degrees of one place", (deviation) => {
  const random = new Random(7);
  const y = Array.from({ length: 1500 }, (_, row) => row % 2);
  const X = y.map((side) => [40.7 + deviation * (random.normal() + 2 * side - 1), -74 + deviation * random.normal()]);

  test("have a share ν of outliers, also beside a far point", () => {
    for (const rows of [X, [[0, 0], ...X]]) {
      const outliers = new OneClassSVM({ nu: 0.05 })
        .fit(rows)
        .predict(rows)
        .filter((label) => label < 0);
      expect(outliers.length).toBeGreaterThan(68);
      expect(outliers.length).toBeLessThanOrEqual(75);
    }
  });

  test("are classified as well as their overlap allows", () => {
    expect(new SVC().fit(X, y).score(X, y)).toBeGreaterThan(0.82);
  });
});

test.each(Object.entries({ SVC, SVR }))("%s predicts within tol when a few rows are repeated many times", (_, Type) => {
  const random = new Random(3);
  const distinct = randomRows(random, 4, 3);
  const X = Array.from({ length: 3000 }, () => distinct[random.integer(4)]);
  const y = X.map((row) => +(row[0] + random.normal() > 0));
  const [auto, exact] = [{}, { precision: "f64", tol: 1e-7 }].map((options) => {
    const model = new Type({ C: 100, ...options }).fit(X, y);
    return model.decisionFunction?.(distinct) ?? model.predict(distinct);
  });
  expectClose(auto, exact, 1e-3, 1);
});

describe.each(Object.entries({ StandardScaler, MinMaxScaler }))("%s", (_, Scaler) => {
  test("lets a new value in a constant column count", () => {
    const [training, later] = ["03-oneclass-constant.svm", "03-oneclass-constant.new.svm"].map(read);
    const model = new Pipeline([new Scaler(), new OneClassSVM({ nu: 0.05 })]).fit(training.X);
    const [usual, strange] = svm.loadModel(JSON.stringify(model)).decisionFunction(later.X);
    expect([Math.abs(usual) < 0.2 * -model.intercept, strange]).toEqual([true, expect.closeTo(model.intercept)]);
    if (Scaler === StandardScaler) expect(model.predict(later.X)).toEqual([1, -1]);
  });

  test("shifts a constant column, and leaves one of zeros alone", () => {
    const scaling = new Scaler().fit([
      [1, 5, 0],
      [3, 5, 0],
    ]);
    expect(
      scaling
        .transform([
          [3, 5, 0],
          [1, 9, 7],
        ])
        .toRows(),
    ).toEqual([
      [1, 0, 0],
      [-1, 4, 7],
    ]);
  });
});

test("a saved scaler that dropped its constant column still drops it", () => {
  const saved = new Pipeline([new StandardScaler(), new SVR()])
    .fit(
      [
        [1, 5],
        [2, 5],
        [3, 5],
      ],
      [1, 2, 3],
    )
    .toJSON();
  const [{ centres, spreads, ...step }] = saved.steps;
  const model = svm.loadModel({
    ...saved,
    steps: [{ ...step, columns: [0], centres: [centres[0]], spreads: [spreads[0]] }],
  });
  expect(model.predict([[3, 900]])).toEqual(model.predict([[3, 5]]));
});

test("probabilities for many classes of few rows cost no accuracy, and are not all tiny", () => {
  const [training, { X, y }] = ["13-proba-few-rows.svm", "13-proba-few-rows.test.svm"].map(read);
  const model = new SVC({ kernel: "linear", probability: true }).fit(training.X, training.y);
  expect(model.score(X, y)).toBe(1);
  expect(Math.min(...model.predictProba(X).map((row) => Math.max(...row)))).toBeGreaterThan(0.3);
  expect(model.report.warnings.map(({ message }) => message).join()).not.toMatch(/too sure/);
});

test.each([
  ["SVC", () => new SVC({ timeLimit: 1e-6, probability: true }), 44_850],
  ["NuSVC", () => new NuSVC({ timeLimit: 1e-6 }), 44_850],
  ["LinearSVC", () => new LinearSVC({ timeLimit: 1e-6, probability: true }), 300],
])("%s starts no machine after its time limit, and says so", (_, make, machines) => {
  const X = randomRows(new Random(1), 900, 3);
  const fractions = [];
  const model = make().fit(
    X,
    X.map((_, row) => row % 300),
    { onProgress: ({ fraction }) => fractions.push(fraction) },
  );
  expect(model.report.stopReason).toBe("timeLimit");
  expect(model.report.warnings.map(({ message }) => message).join()).toContain(`${machines - 1} of the ${machines}`);
  expect([fractions.length < 10, fractions.at(-1)]).toEqual([true, 1]);
  expect(svm.loadModel(model.toJSON()).predict(X.slice(0, 3))).toEqual(model.predict(X.slice(0, 3)));
});

test.each([1, 0.01])("LinearSVR at C = %f finds the intercept of skewed targets near 200,000", (C) => {
  const random = new Random(1);
  const X = randomRows(random, 1001, 3);
  const y = X.map((row) => 2e5 + 6e4 * row[0] + 5e4 * Math.exp(random.normal()));
  const model = new LinearSVR({ C }).fit(X, y);
  expect(model.report.converged).toBe(true);
  expectClose(model.intercept, new SVR({ C, kernel: "linear", solver: "smo" }).fit(X, y).intercept, 1e-3);
});

test("a pipeline step of one's own is refused wherever it could not be kept", async () => {
  const own = { name: "Log", options: {}, fit: (X) => new StandardScaler().fit(X) };
  expectRefusal(() => new Pipeline([own, new SVC()]), "INVALID_OPTION", /step of your own/);
  class Clipped extends StandardScaler {
    fit(X) {
      return super.fit(X.slice(1));
    }
  }
  const fitting = new Pipeline([new Clipped(), new SVC()]).fitAsync([[0], [1], [2]], [0, 1, 1]);
  await expect(fitting).rejects.toThrow(/subclass of StandardScaler/);
});
