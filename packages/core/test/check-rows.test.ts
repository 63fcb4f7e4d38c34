import {
  CsrMatrix,
  fromLibsvmModel,
  LinearSVC,
  Pipeline,
  StandardScaler,
  SVC,
  TableEncoder,
  TextVectorizer,
  toBytes,
  toLibsvmModel,
} from "@svm/core";
import { loadModel, predictWithScores } from "@svm/core/predict";
import { expect, test } from "vitest";

const rows = Array.from({ length: 120 }, (_, k) => ({
  amount: 10 + ((k * 37) % 90) + 0.5,
  weight: `${50 + (k % 30)} kg`,
  member: k % 2,
  colour: ["red", "green", "blue"][k % 3],
  day: `2024-01-${10 + (k % 20)}`,
  note: `please ${["call", "write", "wait"][k % 3]} soon`,
}));
const y = rows.map(({ amount }) => Number(amount > 50));
const model = new Pipeline([new TableEncoder({ types: { note: "text" } }), new SVC()]).fit(rows, y);
const short = (flags) => flags.map(({ row, code, column }) => [row, code, column]);

test("each kind of doubt is flagged, in the order of the rows, by a saved model too", () => {
  const changes = [
    { note: "Привет, мир!" },
    { amount: 5e9, colour: "teal" },
    { amount: 101, colour: "RED", weight: null },
    { weight: "120 lb" },
    { amount: "12 cm" },
    { day: "2025-06-01" },
  ];
  const later = changes.map((change) => ({ ...rows[0], ...change }));
  for (const copy of [model, loadModel(JSON.stringify(model)), loadModel(toBytes(model, { float32: true }))]) {
    expect(copy.checkRows(rows)).toEqual([]);
    expect(short(copy.checkRows(later))).toEqual([
      [0, "NO_KNOWN_TERMS", "note"],
      [1, "OUTSIDE_TRAINING_RANGE", "amount"],
      [1, "UNSEEN_CATEGORY", "colour"],
      [3, "UNSEEN_UNIT", "weight"],
      [4, "UNSEEN_UNIT", "amount"],
      [5, "OUTSIDE_TRAINING_RANGE", "day"],
    ]);
  }
  expect(model.checkRows(later).at(-1).message).toMatch(/"day".*2024-01-10 to 2024-01-29.*2025-06-01/);
  expect(predictWithScores(model, later.slice(0, 3)).flags).toEqual(model.checkRows(later.slice(0, 3)));
});

test("a unit that a file's reader took off is flagged by its dialect", () => {
  const flagsFor = (unit) => short(model.checkRows([rows[0]], { dialect: { formats: { Amount: { unit } } } }));
  expect([flagsFor("cm"), flagsFor("$")]).toEqual([[[0, "UNSEEN_UNIT", "amount"]], []]);
});

test("true is refused among numbers, unless those are 0 and 1", () => {
  for (const call of ["predict", "checkRows", "contributions"])
    expect(() => model[call]([{ ...rows[1], amount: true }])).toThrow(/"amount": expected a finite number.*got true/);
  expect(model.decisionFunction([{ ...rows[1], member: true }])).toEqual(model.decisionFunction([rows[1]]));
  const flags = y.map((label) => ({ flag: label === 1 }));
  const forced = new Pipeline([new TableEncoder({ types: { flag: "number" } }), new SVC()]).fit(flags, y);
  expect(forced.predict(flags)).toEqual(y);
});

test("known punctuation does not make a text known, and a note may be empty as in training", () => {
  const strings = new Pipeline([new TextVectorizer(), new LinearSVC()]).fit(["good, yes! :)", "bad, no!"], [1, 2]);
  expect(short(strings.checkRows(["Привет, мир!", ":)", "good"]))).toEqual([[0, "NO_KNOWN_TERMS", undefined]]);
  const notes = [
    { note: "good", size: 7 },
    { note: null, size: 9 },
  ];
  const table = new Pipeline([new TableEncoder({ types: { note: "text" } }), new LinearSVC()]).fit(notes, [1, 2]);
  expect(table.checkRows(notes)).toEqual([]);
});

test("rows of numbers are checked against their training range, or an imported model's support vectors", () => {
  const X = rows.map(({ amount }, k) => [amount, Number(k % 10 === 0), 1e6 + k]);
  const plain = new SVC().fit(X, y);
  const scaled = new Pipeline([new StandardScaler(), new LinearSVC()]).fit(X, y);
  for (const own of [plain, loadModel(toBytes(scaled)), fromLibsvmModel(toLibsvmModel(plain))]) {
    expect(own.checkRows(X)).toEqual([]);
    expect(short(own.checkRows([X[0], [5e9, 0, 1e6], [20, 400, 1e6]]))).toEqual([
      [1, "OUTSIDE_TRAINING_RANGE", 0],
      [2, "OUTSIDE_TRAINING_RANGE", 1],
    ]);
  }
});

test("a model that kept no range is judged by its scale", () => {
  const X = rows.map(({ amount }) => [amount]);
  const scaled = new Pipeline([new StandardScaler(), new LinearSVC()]).fit(X, y);
  const old = loadModel({ ...scaled.toJSON(), profile: undefined });
  expect(short(old.checkRows([[200], [5e9]]))).toEqual([[1, "OUTSIDE_TRAINING_RANGE", 0]]);
  const table = loadModel(JSON.stringify(model, (key, value) => (key === "range" ? undefined : value)));
  expect(short(table.checkRows([...rows, { ...rows[0], amount: 5e9 }]))).toEqual([
    [120, "OUTSIDE_TRAINING_RANGE", "amount"],
  ]);
});

test("what a model keeps for this names no rare feature, no row's own value, and no row of weight 0", () => {
  const X = new CsrMatrix(4, 2 ** 30, [0, 2, 3, 4, 5], [0, 987654, 0, 0, 0], [1.23456, 7, 2, 9.87654, 500]);
  const { profile } = new LinearSVC().fit(X, [0, 1, 1, 0], { sampleWeight: [1, 1, 1, 0] }).toJSON();
  expect(profile).toEqual({ columns: [0], means: [expect.closeTo(13.1111 / 3, 9)], least: [1.2, 0], most: [9.9, 7] });
});

test.each(["standard", "unit", "rank"])("a vector far out of range is flagged, and others are not: %s", (scale) => {
  const vectorOf = (k) => Array.from({ length: 40 }, (_, entry) => Math.sin((k + 1) * (entry + 1.5)));
  const table = y.map((_, k) => ({ embedding: vectorOf(k) }));
  const fitted = new Pipeline([new TableEncoder({ scale }), new SVC()]).fit(table, y);
  const later = [vectorOf(500), vectorOf(501).with(39, 5e9), null, vectorOf(502).map((entry) => -1000 * entry)];
  expect(short(loadModel(toBytes(fitted)).checkRows(later.map((embedding) => ({ embedding }))))).toEqual([
    [1, "OUTSIDE_TRAINING_RANGE", "embedding"],
    [3, "OUTSIDE_TRAINING_RANGE", "embedding"],
  ]);
});

test("a 0 that a sparse row leaves out is flagged as a dense row's is", () => {
  const X = y.map((_, k) => [500 + k, k % 3, -900 - k]);
  const fitted = new SVC().fit(X, y);
  const sparse = new CsrMatrix(3, 3, [0, 1, 3, 4], [1, 0, 2, 2], [50, 510, -910, -910]);
  const flags = fitted.checkRows(sparse);
  expect(flags.map(({ row, column }) => `${row}:${column}`)).toEqual(["0:0", "0:1", "0:2", "2:0"]);
  expect(fitted.checkRows(sparse.toRows())).toEqual(flags);
});
