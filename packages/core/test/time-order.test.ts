import { crossValidate, Pipeline, SVC, SVR, TableEncoder, trainModel, trainTestSplit } from "@svm/core";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";

const random = new Random(0);
const dayOf = (k) => new Date(Date.UTC(2020, 0, 1 + k));
let level = 0;
const walk = Array.from({ length: 150 }, (_, k) => {
  level += 0.3 + random.normal();
  return { date: dayOf(k).toJSON().slice(0, 10), level };
});
const shuffled = random.shuffle([...walk]);
const svr = new SVR({ threads: 1, tol: 1e-8 });
const codes = ({ warnings }) => warnings.map(({ code }) => code);

describe("orderBy", () => {
  const times = random.shuffle(Array.from({ length: 60 }, (_, k) => k >> 2));
  const X = times.map((time) => [time / 10, random.normal()]);
  const y = X.map(([a, b]) => a + b);

  test("each fold is fitted on all the earlier rows and on no other, and equal times stay together", async () => {
    const { folds, predictions } = await crossValidate(svr, X, y, { orderBy: times, folds: 4 });
    expect(folds).toEqual(times.map((time) => Math.floor(time / 3) - 1));
    for (const [row, fold] of folds.entries()) {
      const earlier = (list) => list.filter((_, other) => folds[other] < fold);
      if (fold < 0) expect(predictions[row]).toBeNull();
      else expect(predictions[row]).toBeCloseTo(svr.fit(earlier(X), earlier(y)).predict([X[row]])[0], 6);
    }
  });

  test.each([
    ["numbers", (time) => time],
    ["numbers as text", String],
    ["Dates", dayOf],
    ["dates with the day first", (time) => `${time + 1}/1/2020`],
  ])("takes %s", (_, write) => {
    const { testIndices } = trainTestSplit(X, y, { orderBy: times.map(write), testSize: 0.2 });
    expect(testIndices).toEqual([...times.keys()].filter((row) => times[row] >= 12));
  });

  test.each([
    [{ orderBy: times.with(7, null) }, /orderBy, row 7/],
    [{ orderBy: times.map((time) => time % 3) }, /3 different times.*folds: 2/],
    [{ orderBy: times.slice(1) }, /length 59, expected 60/],
    [{ orderBy: times, folds: [{ train: [0], test: [1] }] }, /both by listed folds and by time/],
    [{ folds: [{ train: [0, 1], test: [1, 2] }] }, /row 1 twice/],
    [{ folds: [{ train: [0, 1], test: [60] }] }, /0 to 59/],
    [{ folds: [{ train: [], test: [1, 2] }] }, /no usable row to train/],
    [{ folds: [[0, 1]] }, /must be \{ train, test \}/],
  ])("refusal %#", (options, message) => expect(crossValidate(svr, X, y, options)).rejects.toThrow(message));

  test("your own folds are used as they are, with a precomputed kernel too", async () => {
    const span = (first, end) => Array.from({ length: end - first }, (_, k) => first + k);
    const folds = [
      { train: span(0, 20), test: span(30, 50) },
      { train: span(45, 60), test: span(25, 40) },
    ];
    const linear = new SVR({ ...svr.options, kernel: "linear" });
    const of = (list, rows) => rows.map((row) => list[row]);
    const expected = folds.map(({ train, test }) =>
      expect.closeTo(linear.fit(of(X, train), of(y, train)).score(of(X, test), of(y, test)), 5),
    );
    expect((await crossValidate(linear, X, y, { folds })).scores).toEqual(expected);
    const gram = X.map((a) => X.map((b) => a[0] * b[0] + a[1] * b[1]));
    expect(
      (await crossValidate(new SVR({ ...svr.options, kernel: "precomputed" }), gram, y, { folds })).scores,
    ).toEqual(expected);
  });
});

describe("a table in order of date", () => {
  const options = { target: "level", options: { threads: 1, C: 10, gamma: 8 }, search: {} };

  test("scores well when shuffled, and scores badly when it runs forward", async () => {
    const leaky = await trainModel({ rows: walk }, { ...options, orderBy: false });
    expect(leaky.heldOut.scores.r2).toBeGreaterThan(0.9);
    const honest = await trainModel({ rows: shuffled }, { ...options, orderBy: "Date" });
    expect(codes(honest)).toEqual([]);
    expect(honest.heldOut.indices.map((row) => shuffled[row].date).sort()).toEqual(
      walk.slice(120).map(({ date }) => date),
    );
    expect(Math.max(honest.heldOut.scores.r2, honest.search.best.score)).toBeLessThan(0);
  });

  test.each([
    ["newest first", walk.toReversed(), true],
    ["one shop after another", [...walk, ...walk], true],
    ["with a date missing", walk.with(70, { ...walk[70], date: null }), true],
    ["in no order", shuffled, false],
  ])("%s", async (_, rows, runsForward) => {
    const pipeline = new Pipeline([new TableEncoder({ target: "level" }), svr]);
    const y = rows.map((row) => row.level);
    // Forward folds never test on the earliest rows.
    expect((await crossValidate(pipeline, rows, y)).folds.includes(-1)).toBe(runsForward);
    expect((await crossValidate(pipeline, rows, y, { orderBy: false })).folds).not.toContain(-1);
  });

  test("your own folds never see the held-out rows", async () => {
    const rows = [...walk.keys()];
    const seen = [];
    const search = {
      folds: [{ train: rows.slice(0, 100), test: rows.slice(100) }],
      metric: (actual) => seen.push(...actual),
    };
    const { heldOut } = await trainModel({ rows: walk }, { ...options, search });
    expect(seen).toEqual(
      rows.filter((row) => row >= 100 && !heldOut.indices.includes(row)).map((row) => walk[row].level),
    );
  });
});

test("a column of weights gives the model of sampleWeight, and is no feature", async () => {
  const rows = Array.from({ length: 60 }, (_, k) => ({ x: random.normal(), w: k % 4, y: random.uniform() < 0.5 }));
  const { model } = await trainModel({ rows }, { weight: "w", holdOut: 0, scale: "standard" });
  const pipeline = new Pipeline([new TableEncoder({ target: "y", ignore: ["w"] }), new SVC()]);
  const expected = pipeline.fit(
    rows,
    rows.map(({ y }) => y),
    { sampleWeight: rows.map(({ w }) => w) },
  );
  expect(model.decisionFunction(rows)).toEqual(expected.decisionFunction(rows));
  for (const w of [-1, null, "heavy"])
    await expect(trainModel({ rows: rows.with(5, { ...rows[5], w }) }, { weight: "w" })).rejects.toThrow(
      /row 5, column "w"/,
    );
});
