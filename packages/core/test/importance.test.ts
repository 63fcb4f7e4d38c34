import {
  CsrMatrix,
  LinearSVC,
  LinearSVR,
  MinMaxScaler,
  OneClassSVM,
  Pipeline,
  permutationImportance,
  SVC,
  SVR,
  TableEncoder,
} from "@svm/core";
import { Random } from "@svm/linalg";
import { expect, onTestFinished, test, vi } from "vitest";

const random = new Random(0);
const X = Array.from({ length: 2000 }, () => [
  random.normal(),
  random.uniform() < 0.2 ? random.normal() : 0,
  random.normal(),
]);
const y = X.map(([a, b]) => a + 3 * b);
const model = new LinearSVR({ epsilon: 0.01 }).fit(X, y);

test("shuffling a column of a linear model adds 2w² times its variance to the squared error", () => {
  const variance = (column) => X.reduce((total, row) => total + row[column] ** 2, 0) / X.length;
  const found = permutationImportance(model, X, y, { metric: "mse", repeats: 20 });
  expect(found.map(({ column }) => column)).toEqual([1, 0, 2]);
  expect(found[0].drop / (18 * variance(1))).toBeCloseTo(1, 1);
  expect(found[1].drop / (2 * variance(0))).toBeCloseTo(1, 1);
  expect(found[2].drop).toBeCloseTo(0, 3);
  expect(found[0].deviation).toBeGreaterThan(0);
});

test("sparse rows give what dense rows give", () => {
  const entries = X.map((row) => [...row.entries()].filter(([, value]) => value !== 0));
  let count = 0;
  const indptr = [0, ...entries.map(({ length }) => (count += length))];
  const [indices, values] = [0, 1].map((part) => entries.flat().map((entry) => entry[part]));
  expect(permutationImportance(model, new CsrMatrix(X.length, 3, indptr, indices, values), y)).toEqual(
    permutationImportance(model, X, y),
  );
});

test("a table's columns count whole, under the model's names, and rows with no label are left out", () => {
  const rows = X.slice(0, 300).map(([a], k) => ({ id: `row ${k}`, Noise: a, Colour: ["red", "green", "blue"][k % 3] }));
  const labels = rows.map(({ Colour }) => (Colour === "red" ? "stop" : "go"));
  const fitted = new Pipeline([new TableEncoder({ ignore: ["id"] }), new SVC()]).fit(rows, labels);
  const respelt = rows.map(({ Noise, Colour }) => ({ noise: Noise, COLOUR: Colour }));
  const [first, second, ...rest] = permutationImportance(fitted, respelt, labels.with(0, null));
  // Average precision falls from 1 to about the class's share.
  expect(first).toMatchObject({ column: "Colour", drop: expect.closeTo(2 / 3, 1) });
  expect([second, rest]).toEqual([{ column: "Noise", drop: 0, deviation: 0 }, []]);
});

test.each([
  ["dense", {}],
  ["sparse", { note: "text" }],
])("a table is encoded once, as %s rows, and gives what shuffling its cells gives", (_, types) => {
  const words = "ash birch cedar elm fir larch maple oak pine yew".split(" ");
  const rows = X.slice(0, 60).map(([a, b, c], k) => ({
    a: k % 7 ? a : null,
    colour: ["red", "green", "blue"][k % 3],
    pair: [b, c],
    note: types.note ? `${words[k % 10]} ${k % 4 ? "" : words[k % 7]}` : c,
  }));
  const targets = y.slice(0, 60);
  const fitted = new Pipeline([new TableEncoder({ types }), new MinMaxScaler(), new SVR()]).fit(rows, targets);
  const donors = new Random(3).shuffle([...rows.keys()]);
  const transform = vi.spyOn(Object.getPrototypeOf(new TableEncoder().fit(rows)), "transform");
  onTestFinished(() => transform.mockRestore());
  const found = permutationImportance(fitted, rows, targets, { repeats: 1, seed: 3 });
  expect([found.length, transform.mock.calls.length]).toEqual([4, 1]);
  for (const { column, drop } of found) {
    const shuffled = rows.map((row, k) => ({ ...row, [column]: rows[donors[k]][column] }));
    expect(drop, column).toBeCloseTo(fitted.score(rows, targets) - fitted.score(shuffled, targets), 6);
  }
});

test.each([
  ["mse", new SVR({ precision: "f64" })],
  ["logLoss", new SVC({ kernel: "laplacian", probability: true, precision: "f64" })],
  ["logLoss", new SVC({ kernel: "linear", probability: true })],
  ["logLoss", new LinearSVC({ probability: true })],
])("on wide rows, the drop in %s is what predicting on the shuffled rows gives", (metric, estimator) => {
  const rows = Array.from({ length: 45 }, (_, k) => Array.from({ length: 160 }, () => random.normal() + (k % 3) / 2));
  const targets = rows.map((_, k) => k % 3);
  const fitted = new Pipeline([new MinMaxScaler(), estimator]).fit(rows, targets);
  const lossOf = (some) =>
    metric === "mse"
      ? total(fitted.predict(some).map((value, k) => (value - targets[k]) ** 2)) / 45
      : total(fitted.predictProba(some).map((chances, k) => -Math.log(chances[targets[k]]))) / 45;
  const donors = new Random(0).shuffle([...rows.keys()]);
  const found = permutationImportance(fitted, rows, targets, { metric, repeats: 1 });
  for (const { column, drop } of found.filter((_, k) => k % 16 === 0)) {
    const shuffled = rows.map((row, k) => row.with(column, rows[donors[k]][column]));
    expect(drop).toBeCloseTo(lossOf(shuffled) - lossOf(rows), 10);
  }
});

test("work past the limit is refused at once, with the rows that would fit", () => {
  const wide = Array.from({ length: 1000 }, () => Array.from({ length: 2000 }, () => random.uniform()));
  const targets = wide.map((_, k) => k % 2);
  const fitted = new SVR({ kernel: "poly" }).fit(wide, targets);
  expect(() => permutationImportance(fitted, wide, targets)).toThrow(/limit of 1e\+13.*at most 5\d\d rows/);
});

test("a one-class model is scored on finding its outliers", () => {
  const rows = X.slice(0, 300).map(([a, , c], k) => [a, k < 15 ? 9 : c]);
  const fitted = new OneClassSVM({ nu: 0.1, gamma: 0.1 }).fit(rows.slice(15));
  const [first] = permutationImportance(
    fitted,
    rows,
    rows.map((_, k) => (k < 15 ? -1 : 1)),
  );
  expect(first.column).toBe(1);
  expect(first.drop).toBeGreaterThan(0.8);
});

test("too many columns, and a precomputed kernel, are refused", () => {
  const wide = [0, 1].map((value) => new Array(2001).fill(value));
  expect(() => permutationImportance(new SVR().fit(wide, [0, 1]), wide, [0, 1])).toThrow(/limit of 2000/);
  const gram = [
    [1, 0],
    [0, 1],
  ];
  expect(() => permutationImportance(new SVR({ kernel: "precomputed" }).fit(gram, [0, 1]), gram, [0, 1])).toThrow(
    /precomputed/,
  );
});

const total = (parts) => Object.values(parts).reduce((a, b) => a + b, 0);

test("contributions are the weights times the values, for any linear model", () => {
  const rows = X.slice(0, 50);
  const labels = rows.map(([a]) => a > 0);
  for (const fitted of [
    model,
    new SVC({ kernel: "linear" }).fit(rows, labels),
    new OneClassSVM({ kernel: "linear" }).fit(rows),
  ]) {
    const { weights } = fitted;
    expect(fitted.contributions(rows)).toEqual(rows.map((row) => row.map((value, k) => value * weights[k] + 0)));
  }
});

test("a table's contributions go by column or by feature, and sum to the predicted class's decision", () => {
  const rows = X.slice(0, 90).map(([size], k) => ({
    size,
    colour: ["red", "green"][k % 2],
    note: `this one is ${["sweet", "sour", "bitter"][k % 3]}`,
  }));
  const encoder = new TableEncoder({ types: { note: "text" }, text: { analyzer: "words" } });
  const fitted = new Pipeline([encoder, new LinearSVC()]).fit(
    rows,
    rows.map((_, k) => k % 3),
  );
  const [byColumn, byFeature] = ["column", "feature"].map((by) => fitted.contributions(rows, { by }));
  for (const [k, label] of fitted.predict(rows).entries()) {
    const machine = fitted.machines[label];
    const expected = expect.closeTo(machine.decisionFunction([rows[k]])[0] - machine.intercept, 10);
    expect([total(byColumn[k]), total(byFeature[k])]).toEqual([expected, expected]);
  }
  expect(Object.keys(byColumn[0])).toEqual(["size", "colour", "note"]);
  expect(Object.entries(byFeature[1]).sort(([, a], [, b]) => b - a)[0][0]).toBe("note: sour");
  const prices = new Pipeline([encoder, new LinearSVR()]).fit(
    rows,
    rows.map(({ size }) => 5e5 + 1e4 * size),
  );
  expect(total(prices.contributions(rows)[0])).toBeCloseTo(prices.predict(rows)[0] - prices.intercept, 6);
});
