import {
  fromLibsvmModel,
  LinearSVC,
  loadModel,
  MinMaxScaler,
  MultiLabel,
  NuSVC,
  Nystroem,
  OneClassSVM,
  Pipeline,
  refit,
  SGDClassifier,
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

function customers(count, seed) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, k) => {
    const amount = Number(Math.exp(3 + random.normal()).toFixed(2));
    const plan = ["basic", "plus", "family"][random.integer(3)];
    const risk = Math.log(amount) - 3 + Number(plan === "basic") + 0.6 * random.normal();
    return {
      ticket: `T-${seed}-${k}`,
      customer: `C-${seed}-${k >> 1}`,
      day: new Date(Date.UTC(2024, seed, 1 + (k >> 1))).toJSON().slice(0, 10),
      amount,
      noise: random.normal(),
      plan,
      size: 1 + random.integer(3),
      risk: Math.max(risk, 0),
      left: risk > 1 ? "yes" : "no",
    };
  });
}

const before = customers(160, 1);
const after = [...before.slice(20), ...customers(30, 7)];
const TIGHT = { tol: 1e-7 };
const outputs = (model, X) =>
  Array.from(
    model.kind === "regressor"
      ? model.predict(X)
      : model.kind === "one-class" || (model.classes.length === 2 && model.kind === "classifier")
        ? model.decisionFunction(X)
        : model.classScores(X).flat(),
  );
const expectAlike = (model, other, X) =>
  expect(outputs(model, X)).toEqual(outputs(other, X).map((value) => expect.closeTo(value, 4)));
const reloaded = (model) => loadModel(toBytes(loadModel(JSON.stringify(model))));
const withoutSettings = (model) => loadModel({ ...model.toJSON(), settings: undefined });

test.each([
  ["the defaults", { target: "left", ignore: ["risk"] }],
  [
    "groups, weights and a cut-off",
    { target: "left", ignore: ["risk"], group: "customer", orderBy: false, weight: "size", minAccuracy: 0.85, seed: 3 },
  ],
  [
    "time, probabilities and a threshold",
    {
      target: "left",
      ignore: ["risk"],
      orderBy: "day",
      minRecall: 0.9,
      options: { probability: true, classWeight: "balanced" },
    },
  ],
  ["intervals and a floor", { target: "risk", ignore: ["left"], options: { intervals: true } }],
  ["three classes", { target: "plan", estimator: "LinearSVC", scale: "minmax", types: { size: "category" } }],
  ["outliers", { estimator: "OneClassSVM", ignore: ["left"] }],
])("a refit equals a fresh fit, with %s", async (_, given) => {
  const options = { ...given, options: { ...given.options, ...TIGHT }, holdOut: 0 };
  const { model } = await trainModel({ rows: before }, options);
  const { model: fresh } = await trainModel({ rows: after }, options);
  const next = await refit(reloaded(model), { rows: after });
  expectAlike(next, fresh, before);
  expect(next.table).toEqual(fresh.table);
  expect(next.settings).toEqual(model.settings);
  const near = (value) =>
    JSON.parse(JSON.stringify(value ?? null), (_, part) => (typeof part === "number" ? expect.closeTo(part, 4) : part));
  const learned = ({ sure, threshold, floor, intervals, sigmoid }) => [
    sure,
    threshold,
    floor,
    intervals?.scores,
    sigmoid,
  ];
  const saved = (own) =>
    learned({ ...own.toJSON(), sigmoid: own.toJSON().machines[0].sigmoid }).map((part) => part ?? null);
  expect(saved(next)).toEqual(near(saved(fresh)));
});

test("a learned kernel keeps its weights and options, with no search, and starts from the old solution", async () => {
  const { model, search, estimator } = await trainModel(
    { rows: before },
    { target: "left", ignore: ["risk"], search: {}, options: TIGHT, holdOut: 0 },
  );
  const stages = new Set();
  const rows = before.slice(4);
  const next = await refit(reloaded(model), { rows }, { onProgress: ({ stage }) => stages.add(stage) });
  const options = {
    target: "left",
    ignore: ["risk"],
    estimator,
    ...search.encoding,
    options: { ...search.best.options, ...TIGHT },
    holdOut: 0,
  };
  expectAlike(next, (await trainModel({ rows }, options)).model, before);
  expect(stages.has("search")).toBe(false);
  expect(next.table.map(({ weight }) => weight)).toEqual(model.table.map(({ weight }) => weight));
  const same = await refit(model, { rows: before.toReversed() });
  expect(same.report.iterations).toBeLessThan(model.report.iterations / 4);
});

test.each([{}, { estimator: "LinearSVC" }, { search: {} }])(
  "nothing is left of a customer who is gone: %j",
  async (more) => {
    const secret = {
      customer: "Zebulon",
      amount: 98765.43,
      plan: "platinum",
      note: "xylophone lessons",
      pet: "quokka",
      day: "2024-07-30",
    };
    const others = before
      .slice(0, 110)
      .map((row, k) => ({ ...row, note: `asked about ${["bills", "roaming", "speed"][k % 3]}` }));
    const rows = [...others, ...others.slice(0, 3).map((row, k) => ({ ...row, ...secret, ticket: `Z-${k}` }))];
    const options = {
      target: "left",
      ignore: ["risk"],
      group: "customer",
      types: { note: "text", pet: "category" },
      fill: { pet: "none" },
      minAccuracy: 0.8,
      holdOut: 0,
    };
    const { model } = await trainModel({ rows }, { ...options, ...more });
    const traces = ["98765.43", "platinum", "xylo", "quokka", '"pet"', String(Date.parse(secret.day) / 864e5)];
    const left = (own) => traces.filter((trace) => new RegExp(`(?<![\\d.])${trace}(?!\\d)`).test(JSON.stringify(own)));
    expect(left(model)).toEqual(traces);
    expect(JSON.stringify(model)).not.toMatch(/Zebulon|C-1-|T-1-/);
    expect(left(await refit(model, { rows: others }))).toEqual([]);
  },
);

const numbersOf = (rows) => rows.map(({ amount, noise, size }) => [Math.log(amount), noise, size]);
const labelsOf = (rows) => rows.map(({ left }) => Number(left === "yes"));
const textsOf = (rows) => rows.map(({ plan, size }) => `${plan} plan for size${size}`);
const objectsOf = (rows) => rows.map(({ amount, plan }) => ({ amount, plan }));
const cauchy = (a, b) => 1 / (1 + (a[0] - b[0]) ** 2);

test.each([
  ["a function kernel", new SVC({ ...TIGHT, kernel: cauchy }), numbersOf, labelsOf],
  ["ν and a scaler", new Pipeline([new MinMaxScaler(), new NuSVC({ ...TIGHT, nu: 0.3 })]), numbersOf, labelsOf],
  [
    "a feature map",
    new Pipeline([new Nystroem({ components: 9 }), new SGDClassifier({ batchSize: Infinity })]),
    numbersOf,
    labelsOf,
  ],
  ["text", new Pipeline([new TextVectorizer(), new LinearSVC()]), textsOf, labelsOf],
  ["objects", new Pipeline([new TableEncoder(), new SVR(TIGHT)]), objectsOf, labelsOf],
  ["sets of labels", new MultiLabel(new SVC(TIGHT)), numbersOf, (rows) => rows.map(({ plan, left }) => [plan, left])],
])("a model from fit is refitted too: %s", async (_, estimator, rowsOf, targetsOf) => {
  const saved = toBytes(estimator.fit(rowsOf(before), targetsOf(before)));
  const model = loadModel(saved, estimator.options.kernel === cauchy ? { kernel: cauchy } : {});
  const next = await refit(model, { X: rowsOf(after), y: targetsOf(after) });
  expectAlike(next, estimator.fit(rowsOf(after), targetsOf(after)), rowsOf(before));
});

test.each([
  ["a column each", "a,b", ({ plan, left }) => ({ a: Number(plan === "basic"), b: Number(left === "yes") })],
  ["arrays", "tags", ({ plan, left }) => ({ tags: left === "yes" ? [plan, "left"] : [plan] })],
])("a table with several labels is refitted, on a worker too: %s", async (_, target, labelsIn) => {
  const tableOf = (rows) => ({ rows: rows.map((row) => ({ amount: row.amount, size: row.size, ...labelsIn(row) })) });
  const options = { target, options: TIGHT, holdOut: 0 };
  const { model } = await trainModel(tableOf(before), options);
  const next = await refit(reloaded(model), tableOf(after), { signal: new AbortController().signal });
  expectAlike(next, (await trainModel(tableOf(after), options)).model, tableOf(before).rows);
  expect(next.settings).toEqual(model.settings);
});

test("defaults in the target's units follow the new target, and a threshold set by hand stays", async () => {
  const data = (rows, unit) => ({ X: numbersOf(rows), y: rows.map(({ risk }) => unit * risk) });
  const { model } = await trainModel(data(before, 20), { options: TIGHT, holdOut: 0 });
  const { model: fresh } = await trainModel(data(after, 30), { options: TIGHT, holdOut: 0 });
  expectAlike(await refit(model, data(after, 30)), fresh, numbersOf(before));
  const trained = await trainModel({ rows: before }, { target: "left", minRecall: 0.9, holdOut: 0 });
  const byHand = trained.model.withThreshold({ threshold: 0.25, positive: "no" });
  expect((await refit(byHand, { rows: after })).threshold).toEqual(byHand.threshold);
});

test("columns and classes that come or go are reported or refused", async () => {
  const options = { target: "plan", options: { classWeight: { family: 2 } }, holdOut: 0 };
  const { model } = await trainModel({ rows: before }, options);
  const codes = [];
  const rows = after.map((row) => ({
    ...row,
    plan: row.plan === "family" ? "gold" : row.plan,
    extra: 1,
    ticket: undefined,
  }));
  const next = await refit(model, { rows }, { onWarning: ({ code }) => codes.push(code) });
  expect([codes, next.classes]).toEqual([
    ["NEW_COLUMN", "NEW_CLASS", "CLASS_GONE"],
    ["basic", "gold", "plus"],
  ]);
  expect(JSON.stringify(next)).not.toMatch(/family|extra/);
  for (const name of ["amount", "plan"])
    await expect(refit(model, { rows: after.map(({ [name]: _, ...row }) => row) })).rejects.toThrow(
      `lacks the column "${name}"`,
    );
  await expect(refit(model, { rows: after.with(5, { ...after[5], amount: "lots" }) })).rejects.toThrow(
    /row 5, column "amount"/,
  );
  const twoClasses = (await trainModel({ rows: before }, { target: "left", minRecall: 0.9, holdOut: 0 })).model;
  await expect(refit(twoClasses, { rows: after.with(0, { ...after[0], left: "maybe" }) })).rejects.toThrow(
    /threshold between "no" and "yes"/,
  );
  const X = numbersOf(before);
  const weighted = new SVC().fit(X, labelsOf(before), { sampleWeight: before.map(({ size }) => size) });
  await expect(refit(weighted, { X, y: labelsOf(before) })).rejects.toThrow(/trained with sampleWeight/);
  await expect(refit(weighted, { X: X.map((row) => row.slice(1)), y: labelsOf(before) })).rejects.toThrow(
    /has 2 features/,
  );
});

test.each([
  [
    "balanced classes",
    new Pipeline([new StandardScaler(), new SVC({ C: 3, gamma: 0.4, classWeight: "balanced" })]),
    numbersOf,
  ],
  [
    "a weighted class",
    new Pipeline([new MinMaxScaler(), new SVC({ kernel: "poly", gamma: 1, classWeight: { 1: 3 } })]),
    numbersOf,
  ],
  ["one class", new OneClassSVM({ nu: 0.2, gamma: 0.5 }), numbersOf],
  [
    "text",
    new Pipeline([
      new TextVectorizer({ analyzer: "words", wordNgrams: [1, 2] }),
      new LinearSVC({ loss: "squaredHinge", C: 0.3 }),
    ]),
    textsOf,
  ],
  ["a table", new Pipeline([new TableEncoder({ scale: "minmax" }), new SVC({ gamma: 2 })]), objectsOf],
])("a model with no settings is refitted by what it holds: %s", async (_, estimator, rowsOf) => {
  const model = withoutSettings(estimator.fit(rowsOf(before), labelsOf(before)));
  const codes = [];
  const next = await refit(
    model,
    { X: rowsOf(after), y: labelsOf(after) },
    { onWarning: ({ code }) => codes.push(code) },
  );
  expect([model.settings, codes]).toEqual([null, ["SETTINGS_RECOVERED"]]);
  // Both fits stop at the default tol of 0.001.
  const fresh = outputs(estimator.fit(rowsOf(after), labelsOf(after)), rowsOf(before));
  expect(outputs(next, rowsOf(before))).toEqual(fresh.map((value) => expect.closeTo(value, 2)));
});

test("or it says what is missing", async () => {
  const data = { X: numbersOf(before), y: labelsOf(before) };
  const model = new SVC({ C: 4, gamma: 0.5, ...TIGHT }).fit(data.X, data.y);
  const imported = fromLibsvmModel(toLibsvmModel(model));
  await expect(refit(imported, data)).rejects.toThrow(/does not record C/);
  expectAlike(await refit(imported, data, { options: { C: 4, ...TIGHT } }), model, data.X);
  await expect(refit(withoutSettings(new SGDClassifier().fit(data.X, data.y)), data)).rejects.toThrow(/solver \(sgd\)/);
});
