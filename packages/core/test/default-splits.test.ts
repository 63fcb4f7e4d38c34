// With no option, the held-out score must be the score on fresh rows, whatever ties the rows together.
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { Splitter } from "../src/folds/splitter.js";
import { brierScore, evaluateModel, loadModel, SGDClassifier, SVC, toBytes, trainModel } from "../src/index.js";

const times = (count, make) => Array.from({ length: count }, (_, k) => make(k));
const labelsOf = (rows) => rows.map(({ label }) => label);
const codesOf = ({ notes }) => notes.map(({ code }) => code);
const dayAt = (k) => new Date(Date.UTC(2020, 0, 1 + k)).toISOString().slice(0, 10);
const search = { grid: { C: [1, 30], gamma: [0.1, 3] } };

/** One column tells a little, and two tell nothing. */
function person(random) {
  const [a, b, c] = times(3, () => random.normal());
  return { a, b, c, label: a + 1.5 * random.normal() > 0 ? "ill" : "well" };
}
const visits = (random, name, k) => {
  const own = person(random);
  return times(5, () => ({
    ...own,
    [name]: `P${100 + k}`,
    a: own.a + 0.02 * random.normal(),
    b: own.b + 0.02 * random.normal(),
  }));
};
/** The label follows a column whose meaning wanders. */
const drifting = (random, k, first) => {
  const day = first + k;
  const x = random.normal();
  return { day: dayAt(day), x, label: x * Math.sin(day / 8 + 0.4 * Math.sin(day / 3)) > 0 ? "up" : "down" };
};

/** By name: the note, the rows, fresh rows, and how many independent rows are held out. */
const PLANTED = {
  copies: (random) => [
    "COPIES",
    times(200, () => person(random)).flatMap((row, k) => times(4, (n) => ({ ...row, id: 4 * k + n }))),
    times(2000, () => person(random)),
    40,
  ],
  "groups by name": (random) => [
    "GROUPED",
    times(200, (k) => visits(random, "customerId", k)).flat(),
    times(2000, () => person(random)),
    40,
  ],
  "groups by their codes": (random) => [
    "GROUPED",
    times(200, (k) => visits(random, "wer", k)).flat(),
    times(2000, () => person(random)),
    40,
  ],
  drift: (random) => [
    "TIME_ORDER",
    times(600, (k) => drifting(random, k, 0)),
    times(120, (k) => drifting(random, k, 600)),
    30,
  ],
};

describe.each(Object.keys(PLANTED))("planted %s", (name) => {
  test.each([1, 2, 3])(
    "the held-out score is within its sampling error of that on fresh rows: seed %i",
    async (seed) => {
      const [code, rows, fresh, independent] = PLANTED[name](new Random(seed));
      const trained = await trainModel({ rows }, { search });
      const truth = evaluateModel(trained.model, fresh, labelsOf(fresh)).scores.accuracy;
      expect(codesOf(trained)).toContain(code);
      expect(Math.abs(trained.heldOut.scores.accuracy - truth)).toBeLessThan(2.5 * Math.sqrt(0.25 / independent));
    },
  );
});

test("rows that repeat by nature are split at random, and ordinary columns stay features", async () => {
  const random = new Random(4);
  const rows = times(900, () => {
    const plan = "ABC"[random.integer(3)];
    const region_id = random.integer(8);
    return {
      plan,
      region_id,
      device: `model ${random.integer(5)}`,
      signed: dayAt(random.integer(2)),
      label: (plan === "A") !== random.uniform() < 0.1,
    };
  });
  const trained = await trainModel({ rows });
  expect(codesOf(trained)).toEqual([]);
  expect(trained.heldOut.scores.accuracy).toBeGreaterThan(0.82);
});

test("with groups and times, every split keeps groups apart and tests only on later rows", () => {
  const random = new Random(5);
  for (const span of [3, 1000]) {
    const groups = times(600, (k) => k % 60);
    const at = groups.map((group) => group + random.integer(span));
    const splitter = new Splitter({ groups, times: at }, undefined, new Float64Array(600).fill(1));
    for (const { train, test } of [splitter.holdOut(0.2), ...splitter.folds().listed]) {
      const seen = new Set(Array.from(train, (row) => groups[row]));
      expect(Math.min(train.length, test.length)).toBeGreaterThan(15);
      expect([...test].filter((row) => seen.has(groups[row]))).toEqual([]);
      expect(Math.max(...Array.from(train, (row) => at[row]))).toBeLessThan(
        Math.min(...Array.from(test, (row) => at[row])),
      );
    }
  }
});

const loans = (random, count) =>
  times(count, () => {
    const [debt, income, age] = times(3, () => random.normal());
    return {
      debt,
      income,
      age,
      label: random.uniform() < 1 / (1 + Math.exp(3.4 - 0.9 * debt + 0.5 * income)) ? "bad" : "good",
    };
  });

test("a search on a rare class ranks it, and then calls some rows by it", async () => {
  const random = new Random(6);
  const { model, search, positive } = await trainModel({ rows: loans(random, 1500) }, { search: {}, holdOut: 0 });
  const fresh = loans(random, 5000);
  const { scores } = evaluateModel(model, fresh, labelsOf(fresh));
  expect([search.metric, positive]).toEqual(["rocAuc", "bad"]);
  expect(scores.rocAuc).toBeGreaterThan(0.73);
  expect(scores.perClass[0].f1).toBeGreaterThan(0.15);
});

test.each([
  [["no", "yes"], 0.8, "yes"],
  [["Not spam", "spam"], 0.8, "spam"],
  [[0, 1], 0.8, 1],
  [["fraud", "legit"], 0.55, "fraud"],
  [["good", "poor"], 0.45, "poor"],
])("of %j with %d of the second, the positive class is %j", async (labels, share, expected) => {
  const y = times(100, (k) => labels[Number(k < 100 * share)]);
  const { positive, model } = await trainModel({ X: y.map((_, k) => [k]), y }, { holdOut: 0 });
  expect([positive, loadModel(toBytes(model)).state.positive]).toEqual([expected, expected]);
});

test.each([
  [(options) => new SVC({ ...options, probability: true }), (options) => new SVC(options)],
  [(options) => new SGDClassifier({ ...options, loss: "log" }), undefined],
])("probabilities are real rates whatever the class weights, which still decide: %#", (calibrated, plain) => {
  const random = new Random(7);
  const [rows, fresh] = [1500, 5000].map((count) => loans(random, count));
  const [X, later] = [rows, fresh].map((part) => part.map(({ debt, income }) => [debt, income]));
  const options = { classWeight: "balanced" };
  const model = loadModel(JSON.stringify(calibrated(options).fit(X, labelsOf(rows))));
  const rate = labelsOf(fresh).filter((label) => label === "bad").length / fresh.length;
  const chances = model.predictProba(later);
  expect(Math.abs(chances.reduce((total, [bad]) => total + bad, 0) / fresh.length - rate)).toBeLessThan(0.015);
  expect(brierScore(labelsOf(fresh), chances)).toBeLessThan(rate * (1 - rate));
  const decisions = (plain?.(options).fit(X, labelsOf(rows)) ?? model).decisionFunction(later);
  expect(model.predict(later)).toEqual(Array.from(decisions, (f) => (f > 0 ? "good" : "bad")));
  expect(model.predictTop(later, 1).map(([{ label }]) => label)).toEqual(model.predict(later));
});

test("rows that differ beside a huge column are not copies", async () => {
  const X = Array.from({ length: 200 }, (_, k) => [1.7e18 + 1e9 * (k >> 1), Math.sin(k), Math.cos(3 * k)]);
  const y = X.map((_, k) => (k >> 1) % 2);
  const codesFor = async (data) => (await trainModel(data)).notes.map(({ code }) => code);
  expect(await codesFor({ X, y })).not.toContain("COPIES");
  expect(await codesFor({ X: [...X, ...X], y: [...y, ...y] })).toContain("COPIES");
});

test("labels typed in another letter case give the model of the clean table", async () => {
  const clean = Array.from({ length: 90 }, (_, k) => ({ size: Math.sin(k), label: Math.sin(k) > 0 ? "Yes" : "No" }));
  const spell = (label, k) => [label.toLowerCase(), `${label.toUpperCase()} `][k % 7] ?? label;
  const rows = clean.map(({ size, label }, k) => ({ size, label: spell(label, k) }));
  const [typed, expected] = [await trainModel({ rows }), await trainModel({ rows: clean })];
  expect(typed.model.decisionFunction(clean)).toEqual(expected.model.decisionFunction(clean));
  expect([typed.model.classes, typed.notes.map(({ code }) => code)]).toEqual([["No", "Yes"], ["SAME_CLASS"]]);
  expect((await trainModel({ rows }, { types: { label: "category" } })).model.classes).toHaveLength(6);
});

test("a marker such as -9999 gives the model of the table with empty cells, unless some column really has it", async () => {
  const tableWith = (gap) =>
    Array.from({ length: 90 }, (_, k) => ({
      depth: k % 11 === 0 ? gap : Math.sin(k),
      target: k % 13 === 0 ? gap : 3 * Math.sin(k),
    }));
  const probes = tableWith(-9999);
  const [marked, empty] = [await trainModel({ rows: probes }), await trainModel({ rows: tableWith(null) })];
  expect(marked.model.predict(probes)).toEqual(empty.model.predict(tableWith(null)));
  expect(marked.heldOut.scores).toEqual(empty.heldOut.scores);
  const codesOf = ({ notes }) => notes.map(({ code }) => code);
  expect(codesOf(marked)).toEqual(["MISSING_MARKER"]);
  const withDebts = probes.map((row, k) => ({ ...row, debt: -9999 + 200 * ((7 * k) % 90) }));
  expect(codesOf(await trainModel({ rows: withDebts }))).toEqual([]);
  expect(codesOf(await trainModel({ rows: probes }, { notMissing: ["-9999"] }))).toEqual([]);
});

describe("identifiers under any name", () => {
  const groupIn = async (rows, target = "label") =>
    (await trainModel({ rows }, { target, holdOut: 0 })).notes.find(({ code }) => code === "GROUPED")?.column;

  test.each([
    ["pid", 60, (k) => k + 1],
    ["Kunde", 60, (k) => `firm-${k.toString(36)}`],
    ["subject", 12, (k) => k + 1],
  ])("%s groups its near copies", async (name, count, idOf) => {
    const random = new Random(8);
    const rows = times(count, (k) => visits(random, "x", k).map(({ x, ...row }) => ({ [name]: idOf(k), ...row })));
    expect(await groupIn(rows.flat())).toBe(name);
  });

  test("a measurement that all the others follow is no identifier, nor is one in a table with copies", async () => {
    const random = new Random(9);
    const bodies = times(400, () => {
      const size = random.integer(40);
      const [a, b, c, label] = times(4, () => size + random.normal());
      return { size, a, b, c, label };
    });
    expect(await groupIn(bodies)).toBeUndefined();
    const people = times(100, () => ({ income: random.integer(90_000), ...person(random) }));
    expect(await groupIn([...people, ...people, ...people])).toBeUndefined();
  });
});

test.each([
  ["20200131 under any name", (k) => ({ dt: Number(dayAt(k).replaceAll("-", "")) }), true],
  ["seconds since 1970 under any name", (k) => ({ created: Date.parse(dayAt(k)) / 1000 }), true],
  ["a name with its unit", (k) => ({ "Time (s)": k / 2 }), true],
  ["a month before the date", (k) => ({ month: Number(dayAt(k).slice(5, 7)), date: dayAt(k) }), true],
  [
    "a day, a month and a year",
    (k) => {
      const [year, month, day] = dayAt(k).split("-").map(Number);
      return { day, month, year };
    },
    true,
  ],
  ["an account's number", (k) => ({ account_no: 1_234_500_000 + 7 * k }), false],
])("the time may be %s", async (_, timeOf, isTime) => {
  const rows = times(125, (k) => ({ ...timeOf(2 * k + 250), x: Math.sin(k), label: Math.cos(k) }));
  for (const sorted of [rows, rows.toReversed()]) {
    const { heldOut } = await trainModel({ rows: sorted });
    expect(heldOut.indices.every((row) => rows.indexOf(sorted[row]) >= 100)).toBe(isTime);
  }
});

test.each([
  ["reason", "label", ({ label }, k) => (label === "ill" ? ["flu", "cold", "gout"][k % 3] : null), true],
  ["state", "label", ({ label }, k) => (label === "ill" ? ["sick", "Sick"][k % 2] : "fit"), true],
  ["exp_a", "a", ({ a }) => Math.round(10 * Math.exp(a)), true],
  ["reason", "label", ({ label }, k) => (label === "ill" && k % 3 > 0 ? "flu" : null), false],
  ["a_before", "a", ({ a, b }) => a + 0.1 * b, false],
])("whether %s is left out as a copy of %s: %#", async (name, target, cellOf, isCopy) => {
  const random = new Random(10);
  const rows = times(120, () => person(random)).map((row, k) => ({ ...row, [name]: cellOf(row, k) }));
  const { notes } = await trainModel({ rows }, { target, holdOut: 0 });
  expect(notes.filter(({ code }) => code === "TARGET_COPY").map(({ column }) => column)).toEqual(isCopy ? [name] : []);
});

test("a one-class model of few rows flags about as many new rows as its note says", async () => {
  const random = new Random(11);
  const [X, fresh] = [200, 2000].map((count) => times(count, () => times(10, () => random.normal())));
  const { model, notes } = await trainModel({ X, y: X.map(() => 1) }, { estimator: "OneClassSVM" });
  const flagged = model.predict(fresh).filter((label) => label === -1).length / fresh.length;
  expect(flagged).toBeLessThan(0.11);
  expect(Math.abs(Number(/(\d+)% of new rows/.exec(notes[0].message)[1]) / 100 - flagged)).toBeLessThan(0.04);
});

test("round prices are a quantity, and so are counts for which intervals are wanted", async () => {
  const X = times(240, (k) => [k % 40]);
  const estimatorFor = async (labelOf, options) =>
    (await trainModel({ X, y: X.map(([size]) => labelOf(size)) }, { options, holdOut: 0 })).estimator;
  expect(await estimatorFor((size) => 10_000 * size)).toBe("SVR");
  expect(await estimatorFor((size) => size >> 3, { intervals: true })).toBe("SVR");
  expect(await estimatorFor((size) => size >> 3)).toBe("SVC");
});
