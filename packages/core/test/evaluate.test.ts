import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import * as svm from "../src/index.js";

const { averagePrecision, brierScore, evaluateModel, logLoss, rocAuc, SVC, SVR } = svm;
const near = (value) => expect.closeTo(value, 12);

describe("evaluateModel", () => {
  const random = new Random(2);
  const X = Array.from({ length: 200 }, () => [random.normal(), random.normal()]);
  const y = X.map(([a]) => (a + random.normal() > 1.2 ? "fail" : "ok"));
  const model = new SVC({ probability: true, classWeight: "balanced" }).fit(X, y);

  test("looks for the rare class, and each baseline is the score of a constant answer", () => {
    const { scores, predicted, probabilities } = evaluateModel(model, X, y);
    const positive = "fail";
    const negated = model.decisionFunction(X).map((decision) => -decision);
    expect([predicted, probabilities]).toEqual([model.predict(X), model.predictProba(X)]);
    expect(scores).toMatchObject({
      positive,
      averagePrecision: averagePrecision(y, negated, { positive }),
      rocAuc: near(rocAuc(y, model.decisionFunction(X))),
      brierScore: brierScore(y, probabilities),
      logLoss: logLoss(y, probabilities),
    });
    const [majority, rates] = ["ok", y.filter((label) => label === "ok").length / y.length].map((answer) =>
      y.map(() => answer),
    );
    expect(scores.baseline).toBe(svm.accuracy(y, majority));
    expect(scores.baselines).toEqual({
      accuracy: scores.baseline,
      balancedAccuracy: near(svm.balancedAccuracy(y, majority)),
      macroF1: near(svm.macroF1(y, majority)),
      rocAuc: rocAuc(y, rates),
      averagePrecision: near(averagePrecision(y, rates, { positive })),
      brierScore: near(brierScore(y, rates)),
      logLoss: near(logLoss(y, rates)),
    });
  });

  test("a score that the rows cannot give is null", () => {
    expect(evaluateModel(model, X.slice(0, 2), ["ok", "ok"]).scores).toMatchObject({ rocAuc: null, baseline: 1 });
    expect(evaluateModel(model, X.slice(0, 2), ["fail", "lost"]).scores).toMatchObject({ logLoss: null });
  });

  test("a regression is compared with the mean and the median", () => {
    const [rows, targets] = [X.slice(0, 3), [0, 1, 8]];
    const { scores } = evaluateModel(new SVR().fit(rows, targets), rows, targets);
    expect(scores.baselines).toEqual({ mse: near(38 / 3), rmse: scores.baseline, mae: near(8 / 3), r2: 0 });
    expect(scores.baseline).toEqual(near(Math.sqrt(38 / 3)));
  });
});

describe("search metrics", () => {
  const random = new Random(3);
  const X = Array.from({ length: 90 }, () => [random.normal(), random.normal()]);
  const y = X.map(([a]) => Number(a + 0.5 * random.normal() > 0.5));

  test.each([
    ["averagePrecision", {}, (model, rows, labels) => averagePrecision(labels, model.decisionFunction(rows))],
    [
      "averagePrecision",
      { positive: 0 },
      (model, rows, labels) =>
        averagePrecision(
          labels,
          model.decisionFunction(rows).map((f) => -f),
          { positive: 0 },
        ),
    ],
    ["brierScore", {}, (model, rows, labels) => brierScore(labels, model.predictProba(rows))],
    ["logLoss", {}, (model, rows, labels) => logLoss(labels, model.predictProba(rows))],
  ])("%s %j is that of separate fits, and a useful model wins", async (metric, options, measure) => {
    const estimator = new SVC({ probability: true, tol: 1e-8, threads: 1 });
    const { scores, folds } = await svm.crossValidate(estimator, X, y, { metric, folds: 3, ...options });
    const part = (list, isHeldOut) => list.filter((_, row) => (folds[row] === 0) === isHeldOut);
    expect(scores[0]).toBeCloseTo(
      measure(estimator.fit(part(X, false), part(y, false)), part(X, true), part(y, true)),
      6,
    );
    const { best, baseline } = await svm.gridSearch(estimator, { gamma: [1e5, 0.5] }, X, y, { metric, ...options });
    expect(best.options).toEqual({ gamma: 0.5 });
    expect(best.score > baseline).toBe(metric === "averagePrecision");
  });

  test("a metric of probabilities says how to get them", () =>
    expect(svm.crossValidate(new SVC({ threads: 1 }), X, y, { metric: "logLoss" })).rejects.toThrow(
      /probability: true/,
    ));
});
