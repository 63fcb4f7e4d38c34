import {
  CsrMatrix,
  fromLibsvmModel,
  LinearSVC,
  loadModel,
  MultiLabel,
  Normalizer,
  Nystroem,
  OneClassSVM,
  Pipeline,
  reduceModel,
  StandardScaler,
  SVC,
  SVR,
  TableEncoder,
  TextVectorizer,
  toBytes,
  toLibsvmModel,
  trainModel,
} from "@svm/core";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";

const random = new Random(5);
const draw = (rows, columns) =>
  Array.from({ length: rows }, () => Array.from({ length: columns }, () => random.normal()));
const total = (parts) => Object.values(parts).reduce((a, b) => a + b, 0);
const near = (parts, digits = 9) =>
  Array.isArray(parts)
    ? parts.map((part) => expect.closeTo(part, digits))
    : Object.fromEntries(Object.entries(parts).map(([key, part]) => [key, expect.closeTo(part, digits)]));
const leader = (parts) => Object.entries(parts).sort(([, a], [, b]) => Math.abs(b) - Math.abs(a))[0][0];
const meanOf = (X) => X[0].map((_, k) => total(X.map((row) => row[k])) / X.length);

/** By the definition, from whole rows through the public `decide`. */
function bruteForce(decide, row, typical, keys = Object.keys(typical)) {
  const factorial = (n) => (n < 2 ? 1 : n * factorial(n - 1));
  const rows = Array.from({ length: 2 ** keys.length }, (_, set) =>
    Object.assign(
      structuredClone(typical),
      Object.fromEntries(keys.flatMap((key, k) => (set & (1 << k) ? [[key, row[key]]] : []))),
    ),
  );
  const values = decide(rows);
  const parts = keys.map((_, k) =>
    total(
      rows.map((_, set) => {
        if (set & (1 << k)) return 0;
        const size = set.toString(2).replaceAll("0", "").length;
        return (
          ((values[set | (1 << k)] - values[set]) * factorial(size) * factorial(keys.length - size - 1)) /
          factorial(keys.length)
        );
      }),
    ),
  );
  return Array.isArray(row) ? parts : Object.fromEntries(keys.map((key, k) => [key, parts[k]]));
}

const X = draw(80, 5);
const y = X.map(([a, b, c]) => a * b + c > 0);
const exact = { precision: "f64" } as const;

test.each([
  ["rbf", new SVC(exact)],
  ["laplacian", new SVC({ ...exact, kernel: "laplacian" })],
  ["exponential", new SVC({ ...exact, kernel: "exponential" })],
  ["poly", new SVC({ ...exact, kernel: "poly", coef0: 1 })],
  ["a sum", new SVC({ ...exact, kernel: { type: "sum", kernels: ["rbf", "linear"] } })],
  ["a function", new SVC({ kernel: (a, b) => 1 / (1 + total(Array.from(a, (value, k) => (value - b[k]) ** 2))) })],
  ["a scaler", new Pipeline([new StandardScaler(), new SVC(exact)])],
  ["a normaliser", new Pipeline([new StandardScaler(), new Normalizer(), new SVC(exact)])],
  ["a feature map", new Pipeline([new Nystroem({ components: 20 }), new LinearSVC()])],
  ["one class", new OneClassSVM(exact)],
])("rows of numbers get their Shapley values against the mean row: %s", (name, estimator) => {
  // A mean row that is scaled to exactly 0 has no direction.
  const rows = name === "a normaliser" ? X.map((row) => [...row.slice(1), Math.max(row[0] - 0.5, 0)]) : X;
  const typical = name === "a normaliser" ? meanOf(rows).with(4, 0) : meanOf(rows);
  const model = estimator.fit(rows, y);
  const expected = bruteForce((mixed) => model.decisionFunction(mixed), rows[3], typical);
  expect(model.contributions([rows[3]])[0]).toEqual(near(expected));
});

const table = X.map(([a, b, c, d], k) => ({
  id: `customer-${k}`,
  amount: k % 9 === 0 ? null : Math.exp(a),
  low: b,
  high: b + 0.2 * c,
  colour: ["red", "red", "green", "blue"][k % 4],
  day: new Date(Date.UTC(2020, 0, 1 + Math.round(400 * (d + 3)))).toJSON().slice(0, 10),
}));

function typicalOf(model) {
  const used = model.table.filter(({ type }) => type !== "ignore");
  const cellOf = ({ type, fill, categories }) => (type === "date" ? new Date(fill * 864e5) : (fill ?? categories[0]));
  return Object.fromEntries(used.map((column) => [column.name, cellOf(column)]));
}

test.each([
  ["ranks", {}],
  ["weights and a contrast", { weights: { low: 2, day: 0 }, contrasts: [{ columns: ["low", "high"] }] }],
])("a table's columns get their Shapley values, and keep them when saved: %s", (_, options) => {
  const encoder = new TableEncoder({ scale: "rank", ...options });
  const model = new Pipeline([encoder, new SVR({ ...exact, kernel: "laplacian" })]).fit(table, X.map(total));
  const rows = [table[2], table[9], { ...table[3], colour: "teal" }];
  const expected = rows.map((row) => near(bruteForce((mixed) => model.predict(mixed), row, typicalOf(model))));
  for (const copy of [model, loadModel(JSON.stringify(model)), loadModel(toBytes(model))])
    expect(copy.contributions(rows)).toEqual(expected);
});

test("a linear model's contrast is divided between its two columns", () => {
  const encoder = new TableEncoder({ contrasts: [{ columns: ["low", "high"] }] });
  const model = new Pipeline([encoder, new LinearSVC()]).fit(table, y);
  const [parts] = model.contributions([table[1]]);
  expect(Object.keys(parts)).toEqual(["amount", "low", "high", "colour", "day"]);
  expect(total(parts)).toBeCloseTo(model.decisionFunction([table[1]])[0] - model.intercept, 9);
});

test("past 12 columns the product form stays exact, and a sample is near, seeded and alike in any batch", () => {
  const wide = draw(40, 13);
  const labels = wide.map(([a, b]) => a + b > 0);
  for (const [kernel, digits] of [
    ["rbf", 9],
    ["exponential", 2],
  ] as const) {
    const model = new SVC({ ...exact, kernel }).fit(wide, labels);
    const [parts] = model.contributions([wide[1]]);
    expect(parts).toEqual(
      near(
        bruteForce((rows) => model.decisionFunction(rows), wide[1], meanOf(wide)),
        digits,
      ),
    );
    expect(model.contributions(wide.slice(0, 2))[1]).toEqual(parts);
    expect(model.contributions([wide[1]], { seed: 1 })[0][0] === parts[0]).toBe(kernel === "rbf");
  }
});

test("a planted cause leads in the default model, and the parts add up to the decision less one constant", async () => {
  const rows = draw(200, 30).map((row) => ({
    ...Object.fromEntries(row.map((value, k) => [`c${k}`, value])),
    sick: row[7] > 0.5,
  }));
  const { model } = await trainModel({ rows }, { target: "sick", holdOut: 0 });
  const sick = rows.filter(({ c7 }) => c7 > 1).slice(0, 10);
  const parts = model.contributions(sick);
  expect(parts.map(leader)).toEqual(sick.map(() => "c7"));
  const constant = model.decisionFunction([typicalOf(model)])[0];
  expect(parts.map(total)).toEqual(
    near(
      Array.from(model.decisionFunction(sick), (f) => f - constant),
      6,
    ),
  );
});

test.each(["rbf", "linear"])(
  "of many classes, the predicted one is explained by the mean of its pairs: %s",
  (kernel) => {
    const model = new SVC({ ...exact, kernel }).fit(
      X,
      X.map(([a]) => (a < -0.5 ? "a" : a < 0.5 ? "b" : "c")),
    );
    const forB = (rows) => model.pairwiseDecisions(rows).map(([ab, , bc]) => (ab - bc) / 2);
    const row = X[model.predict(X).indexOf("b")];
    const typical = kernel === "linear" ? [0, 0, 0, 0, 0] : meanOf(X);
    expect(model.contributions([row])[0]).toEqual(near(bruteForce(forB, row, typical)));
    expect(model.contributions([X[0]], { label: "b" })[0]).toEqual(near(bruteForce(forB, X[0], typical)));
    expect(() => model.contributions([row], { label: "d" })).toThrow(/one of the model's classes/);
  },
);

test("a multi-label model explains any label, and two classes have opposite parts", () => {
  const model = new MultiLabel(new SVC(exact)).fit(
    X,
    X.map(([a, b]) => [...(a > 0 ? ["a"] : []), ...(b > 0 ? ["b"] : [])]),
  );
  const row = [-1, 1.5, 0, 0, 0];
  const expected = bruteForce((rows) => model.classScores(rows).map(([, b]) => b), row, meanOf(X));
  expect(model.contributions([row])[0]).toEqual(near(expected));
  expect(leader(model.contributions([row], { label: "a" })[0])).toBe("0");
  expect(model.machines[1].contributions([row], { label: false })[0]).toEqual(near(expected.map((part) => -part)));
});

test("imported, reduced and precomputed models, and sparse rows, are explained too", () => {
  const model = new SVC(exact).fit(X, y.map(Number));
  const gram = X.map((a) => X.map((b) => total(a.map((value, k) => value * b[k]))));
  for (const [other, rows] of [
    [fromLibsvmModel(toLibsvmModel(model)), X],
    [reduceModel(model, X, { vectors: 10, iterations: 5 }), X],
    [new SVC({ kernel: "precomputed" }).fit(gram, y), gram],
  ]) {
    const decisions = other.decisionFunction(rows);
    const constants = other.contributions(rows.slice(0, 4)).map((parts, k) => decisions[k] - total(parts));
    expect(constants).toEqual(near(constants.map(() => constants[0])));
  }
  const sparse = new CsrMatrix(1, 5, [0, 2], [1, 3], [2, -1]);
  expect(model.contributions(sparse)).toEqual(model.contributions([[0, 2, 0, -1, 0]]));
});

const texts = Array.from(
  { length: 40 },
  (_, k) => `${["Hello", "hi", "dear"][k % 3]}, ${k % 2 ? "REFUND" : "thanks"} for order${k % 5}!`,
);
const isRefund = texts.map((_, k) => k % 2 === 1);

test.each([new SVC(), new SVC({ kernel: "exponential" }), new LinearSVC()])(
  "a text is explained by its words: %#",
  (estimator) => {
    const text = "Hello, refund for order3";
    const bare = new Pipeline([new TextVectorizer(), estimator]).fit(texts, isRefund);
    const [words] = bare.contributions([text], { by: "word" });
    expect(Object.keys(words).sort()).toEqual(["for", "hello", "order3", "refund"]);
    expect(leader(words)).toBe("refund");
    const [decision, ofNothing] = bare.decisionFunction([text, ""]);
    expect(total(words)).toBeCloseTo(decision - ofNothing, 6);

    const rows = texts.map((note, k) => ({ size: X[k][0], note }));
    const mixed = new Pipeline([new TableEncoder({ types: { note: "text" } }), estimator]).fit(rows, isRefund);
    const [byColumn, byWord] = ["column", "word"].map(
      (by) => mixed.contributions([{ size: 1, note: text }], { by })[0],
    );
    expect([leader(byColumn), leader(byWord), "size" in byWord]).toEqual(["note", "note: refund", true]);
    expect(total(byWord)).toBeCloseTo(total(byColumn), 6);
  },
);
