import {
  CsrMatrix,
  LinearSVC,
  LinearSVR,
  OneClassSVM,
  Pipeline,
  permutationImportance,
  SVC,
  SVR,
  TableEncoder,
} from "@svm/core";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";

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
  expect(() => new SVC().fit(rows, labels).contributions(rows)).toThrow(/has the rbf kernel.*permutationImportance/);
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
