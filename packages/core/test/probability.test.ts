import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { randomClasses, randomRows } from "../../../test-support/samples.js";
import { couple } from "../../model/src/probability/coupling.js";
import { loadModel, NuSVC, SVC } from "../src/index.js";

test("coupling recovers the probabilities that consistent pairs came from", () => {
  forAll({ classes: between(2, 9) }, 50, ({ seed, classes }) => {
    const random = new Random(seed);
    const odds = Array.from({ length: classes }, () => Math.exp(2 * random.normal()));
    const pairs = odds.flatMap((a, i) => odds.slice(i + 1).map((b) => b / (a + b)));
    expectClose(
      couple(pairs, classes),
      odds.map((value) => value / odds.reduce((a, b) => a + b)),
      1e-9,
    );
  });
});

test.each([SVC, NuSVC])("probabilities come near those that generated the labels: %#", (Estimator) => {
  const random = new Random(1);
  const truth = (row) => {
    const odds = [1, Math.exp(1.5 * row[0]), Math.exp(1.5 * row[1])];
    return odds.map((value) => value / (odds[0] + odds[1] + odds[2]));
  };
  const draw = ([first, second], u = random.uniform()) => (u < first ? 0 : u < first + second ? 1 : 2);
  const [X, probes] = [randomRows(random, 3000, 2), randomRows(random, 200, 2)];
  const options = Estimator === NuSVC ? { nu: 0.75 } : {};
  const model = new Estimator({ ...options, kernel: "linear", probability: true }).fit(
    X,
    X.map((row) => draw(truth(row))),
  );
  expect(model.report.warnings).toEqual([]);
  expectClose(model.predictProba(probes), probes.map(truth), 0.1, 1);
});

test("they add up to 1, decide the prediction, and never run against the machine, however little or noisy the data", () => {
  forAll(
    { rows: between(4, 70), classes: between(2, 4), isNoise: anyOf(true, false) },
    120,
    ({ seed, rows, classes, isNoise }) => {
      const random = new Random(seed);
      const { X, y } = randomClasses(random, rows, 2, classes);
      const model = loadModel(JSON.stringify(new SVC({ probability: true }).fit(X, isNoise ? random.shuffle(y) : y)));
      const chances = model.predictProba(X);
      expectClose(
        chances.map((row) => row.reduce((a, b) => a + b)),
        X.map(() => 1),
        1e-12,
      );
      expect(chances.flat().every((chance) => chance >= 0)).toBe(true);
      expect(model.classScores(X)).toEqual(chances);
      expect(model.predict(X)).toEqual(chances.map((row) => model.classes[row.indexOf(Math.max(...row))]));
      for (const machine of model.machines) {
        const decisions = machine.decisionFunction(X);
        const ranked = machine
          .predictProba([...X.keys()].sort((a, b) => decisions[a] - decisions[b]).map((row) => X[row]))
          .map((row) => row[1]);
        expect(ranked).toEqual(ranked.toSorted((a, b) => a - b));
      }
    },
  );
});

test("calibration is on held-out rows: a model that only memorised noise is not sure of itself", () => {
  const random = new Random(2);
  const X = randomRows(random, 300, 5);
  const model = new SVC({ C: 1000, gamma: 3, probability: true }).fit(
    X,
    X.map(() => random.integer(2)),
  );
  expect(Math.max(...model.predictProba(X).flat())).toBeLessThan(0.75);
});

test("the seed chooses the folds, and a model without probabilities says how to get them", () => {
  const { X, y } = randomClasses(new Random(3), 80, 2);
  const withSeed = (seed) => new SVC({ probability: true, seed }).fit(X, y).predictProba(X);
  expect(withSeed(1)).toEqual(withSeed(1));
  expect(withSeed(1)).not.toEqual(withSeed(2));
  expectRefusal(() => new SVC().fit(X, y).predictProba(X), "NOT_AVAILABLE", /probability: true/);
});
