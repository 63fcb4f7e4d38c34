import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import {
  certify,
  inferTask,
  LinearSVR,
  loadModel,
  NuSVR,
  OneClassSVM,
  Pipeline,
  StandardScaler,
  SVC,
  SVR,
  TableEncoder,
} from "../src/index.js";
import { loadModel as loadForPrediction } from "../src/predict.js";

function shop(count = 120) {
  const random = new Random(1);
  const rows = Array.from({ length: count }, (_, k) => ({
    id: k + 1,
    size: 50 + 10 * random.normal(),
    colour: ["red", "green", "blue"][random.integer(3)],
    sold: `2024-0${1 + random.integer(9)}-1${random.integer(10)}`,
    country: "NZ",
    customer: `person ${k}`,
  }));
  const price = rows.map(({ size, colour }) => 1e5 + 2000 * size + (colour === "red" ? 30_000 : 0));
  return { rows, price, label: price.map((value) => (value > 2.1e5 ? "dear" : "cheap")) };
}

const classifier = (options = {}) => new Pipeline([new TableEncoder(options), new SVC({ C: 10 })]);
const typesOf = (table) => Object.fromEntries(table.map(({ name, type, reason }) => [name, reason ?? type]));
const encoded = (rows, options = {}) => new TableEncoder(options).fit(rows).transform(rows).toRows();
const column = (values) => values.map((x) => ({ x }));
const codesOf = (model) => model.report.warnings.map(({ code }) => code);

describe("encoding", () => {
  test("agrees with a table worked by hand", () => {
    const rows = [
      { x: 1, kind: "b", day: "1970-01-03" },
      { x: "3", kind: "a", day: new Date("1970-01-01") },
      { x: null, kind: "b", day: "1970-01-02T12:00:00+12:00" },
      { x: 8, kind: "?", day: "NA" },
    ];
    expect(encoded(rows, { scale: "none" })).toEqual([
      [1, 1, 0, 0, 2],
      [3, 0, 0, 1, 0],
      [3, 1, 0, 0, 1],
      [8, 0, 1, 0, 1],
    ]);
    const deviation = Math.sqrt((2.75 ** 2 + 2 * 0.75 ** 2 + 4.25 ** 2) / 4);
    expectClose(
      encoded(rows).map(([x]) => x),
      [1, 3, 3, 8].map((x) => (x - 3.75) / deviation),
      1e-14,
    );
    expectClose(
      encoded(rows, { scale: "minmax" }).map(([x]) => x),
      [-1, -3 / 7, -3 / 7, 1],
      1e-14,
    );
  });

  test("a weight of 2 is a repeated row, and of 0 no row", () => {
    const rows = column([1.5, 2.5, null, 7.5, 100]);
    const weighted = new TableEncoder().fit(rows, { sampleWeight: [1, 1, 1, 3, 0] });
    const repeated = new TableEncoder().fit(column([1.5, 2.5, null, 7.5, 7.5, 7.5]));
    expectClose(weighted.transform(rows).values, repeated.transform(rows).values, 1e-14);
  });

  test("each decision is reported, and can be overridden", () => {
    const { rows, label } = shop();
    const model = classifier().fit(rows, label);
    expect(typesOf(model.table)).toEqual({
      id: "identifier",
      size: "number",
      colour: "category",
      sold: "date",
      country: "constant",
      customer: "identifier",
    });
    expect(model.report.warnings[0].message).toMatch(/"id".*"country".*"customer"/);
    const options = { types: { ID: "number", country: "category", sold: "category" }, ignore: ["Colour"] };
    expect(typesOf(classifier(options).fit(rows, label).table)).toMatchObject({
      id: "number",
      country: "category",
      sold: "category",
      colour: "asked",
    });
    expect(
      encoded(column([1.5, "-999", 2.5, "unknown"]), { missing: ["unknown", "-999"], fill: { x: 0 }, scale: "none" }),
    ).toEqual([[1.5], [0], [2.5], [0]]);
    expectRefusal(() => classifier({ ignore: ["color"] }).fit(rows, label), "INVALID_OPTION", /"color"/, /"colour"/);
  });

  test.each([
    ["measurements that are all different", "number", (k, random) => 1000 * random.uniform() + k],
    ["whole prices", "number", (_, random) => random.integer(1e6)],
    ["shuffled row numbers", "identifier", (k) => (37 * k) % 200],
    ["months", "date", (k) => `202${k % 4}-0${1 + (k % 9)}`],
    ["postcodes", "category", (k) => `0213${k % 7}`],
    ["a real mix", "category", (k) => ["2", "3", "4", "5more"][k % 4]],
    ["a tick box", "category", (k) => (k % 3 ? "" : "x")],
    ["nothing", "empty", () => null],
  ])("a column of %s is %s", (_, expected, valueAt) => {
    const random = new Random(2);
    const rows = Array.from({ length: 200 }, (_, k) => ({ other: k % 2, x: valueAt(k, random) }));
    expect(typesOf(new TableEncoder().fit(rows).table).x).toBe(expected);
  });

  test("an index that repeats, and a short sweep, are measurements", () => {
    const rows = Array.from({ length: 60 }, (_, k) => ({ heat_index: 60 + ((7 * k) % 40), temperature: 10 + k }));
    expect(typesOf(new TableEncoder().fit(rows).table)).toEqual({ heat_index: "number", temperature: "number" });
  });

  test("a counter is kept when it is all there is", () => {
    expect(typesOf(new TableEncoder().fit(column([...Array(50).keys()])).table)).toEqual({ x: "number" });
    expectRefusal(() => new TableEncoder().fit(column([4, 4, 4])), "INVALID_DATA", /"x" is constant/);
  });

  test("spellings of a word are one category, but short codes are not", () => {
    const categoriesOf = (values) => new TableEncoder().fit(column(values)).table[0].categories;
    expect(categoriesOf(["male", "Male", "male ", "female"])).toEqual(["male", "female"]);
    expect(categoriesOf(["AA", "Aa", "aa"])).toHaveLength(3);
  });

  test("a stray word or an impossible date is refused with its row", () => {
    expectRefusal(() => encoded(column([1, 2, "abc", 4, 5])), "INVALID_DATA", /row 2, column "x"/, /"abc"/);
    expectRefusal(() => encoded(column(["2023-01-01", "2023-02-30", "2023-03-01"])), "INVALID_DATA", /row 1/, /date/);
    expectRefusal(() => encoded(column([1, Infinity, 3])), "INVALID_DATA", /row 1/, /Infinity/);
    expectRefusal(() => encoded(column([{ a: 1 }, { a: 2 }])), "INVALID_DATA", /row 0/, /an object/);
  });
});

describe("prediction", () => {
  const { rows, label } = shop();
  const model = classifier({ types: { customer: "category" } }).fit(rows, label);
  const row = { size: 70, colour: "red", sold: "2024-05-15", customer: "person 3" };
  const decide = (one) => model.decisionFunction([one])[0];

  test("matches columns by name, in any order and letter case, and passes over others", () => {
    expect(
      decide({ " SOLD": new Date("2024-05-15"), extra: {}, Colour: "RED", customer: "person 3", size: "70" }),
    ).toBe(decide(row));
    expect(model.predict([row])).toEqual(["dear"]);
    expect(model.predict([])).toEqual([]);
  });

  test("an unseen category is none of the known ones, and a missing value is filled in", () => {
    const known = ["red", "green", "blue"].map((colour) => decide({ ...row, colour }));
    expect(known).not.toContain(decide({ ...row, colour: "pink" }));
    expect(decide({ ...row, colour: "constructor" })).toBe(decide({ ...row, colour: "pink" }));
    for (const size of [null, undefined, NaN, "", "NA", "?"])
      expect(decide({ ...row, size })).toBe(decide({ ...row, size: model.table[1].fill }));
  });

  test("a column that is absent or unreadable is refused", () => {
    const { size, ...rest } = row;
    expectRefusal(() => decide({ ...rest, sise: size }), "SHAPE_MISMATCH", /"size"/);
    expectRefusal(() => decide({ ...row, size: "7,5" }), "INVALID_DATA", /"size"/, /"7,5"/);
    expectRefusal(() => decide({ ...row, sold: "05/06/2024" }), "INVALID_DATA", /"sold"/);
    expectRefusal(() => model.predict([[1, 2]]), "INVALID_DATA", /objects/);
    expectRefusal(() => new SVC().fit(rows, label), "INVALID_DATA", /TableEncoder/);
  });

  test("a saved model gives the same bits", () => {
    for (const load of [loadModel, loadForPrediction]) {
      const again = load(JSON.stringify(model));
      expect(again.table).toEqual(model.table);
      expect(again.decisionFunction(rows)).toEqual(model.decisionFunction(rows));
    }
  });

  test("a column may be called __proto__", () => {
    const odd = rows.map(({ size }) => JSON.parse(`{"__proto__": ${size}}`));
    const plain = rows.map(({ size }) => ({ size }));
    expect(loadModel(JSON.stringify(classifier().fit(odd, label))).predict(odd)).toEqual(
      classifier().fit(plain, label).predict(plain),
    );
  });
});

describe("the target", () => {
  const { rows, label, price } = shop();

  test("is not learnt from, even if the rows still hold it", () => {
    const model = classifier().fit(
      rows.map((row, k) => ({ ...row, answer: label[k] })),
      label,
    );
    expect(typesOf(model.table).answer).toBe("target");
    expect(model.decisionFunction(rows)).toEqual(classifier().fit(rows, label).decisionFunction(rows));
  });

  test("rows without one are counted and left out", () => {
    const holed = label.map((value, k) => (k < 4 ? [null, undefined, "", "NA"][k] : value));
    const model = classifier().fit(rows, holed);
    expect(model.report.warnings[0]).toMatchObject({
      code: "MISSING_TARGET",
      message: expect.stringMatching(/^4 rows/),
    });
    expectClose(
      model.decisionFunction(rows),
      classifier().fit(rows.slice(4), label.slice(4)).decisionFunction(rows),
      1e-2,
    );
    expect(codesOf(classifier().fit(rows, ["Dear", ...label.slice(1)]))).toContain("SIMILAR_CLASSES");
  });

  test.each([
    new SVR({ C: 5, tol: 1e-8 }),
    new NuSVR({ C: 5, tol: 1e-8 }),
    new LinearSVR({ tol: 1e-8 }),
    new LinearSVR({ loss: "squaredEpsilonInsensitive", tol: 1e-8 }),
  ])("$name in any units is the same fit, and an optimum in those units", (estimator) => {
    const pipeline = new Pipeline([new TableEncoder(), new StandardScaler(), estimator]);
    const model = pipeline.fit(rows, price);
    expect(model.score(rows, price)).toBeGreaterThan(0.95);
    const small = pipeline.fit(
      rows,
      price.map((value) => value / 1e9 - 3),
    );
    expectClose(
      small.predict(rows).map((value) => (value + 3) * 1e9),
      model.predict(rows),
      1e-4,
    );
    const { primalObjective, dualityGap } = certify(model, rows, price);
    expectClose(primalObjective, model.report.primalObjective, 1e-6);
    expect(dualityGap).toBeLessThan(1e-5 * primalObjective);
    expectClose(pipeline.fit(rows, price, { warmStart: model }).predict(rows), model.predict(rows), 1e-4);
  });

  test("keeps its units if asked, and an intercept of 0 stays 0", () => {
    expect(new Pipeline([new TableEncoder({ scaleTarget: false }), new SVR()]).fit(rows, price).epsilon).toBe(0.1);
    expect(new Pipeline([new TableEncoder(), new LinearSVR({ fitIntercept: false })]).fit(rows, price).intercept).toBe(
      0,
    );
  });

  test("is not needed for outliers", () => {
    const model = new Pipeline([new TableEncoder(), new OneClassSVM({ nu: 0.1 })]).fit(rows);
    expect(model.predict([{ ...rows[0], size: 500 }])).toEqual([-1]);
  });

  test("tells classification from regression", () => {
    const targets = [
      label,
      price,
      [0.5, 1.5, 0.5],
      rows.map(({ id }) => id % 10),
      rows.map(({ id }) => id),
      [true, null, false],
    ];
    expect(targets.map((y) => inferTask(y)[0]).join("")).toBe("crccrc");
  });
});
