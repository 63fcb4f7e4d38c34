import { expect, test } from "vitest";
import { expectRefusal } from "../../../test-support/checks.js";
import { parseCsv } from "../../data/src/index.js";
import { crossValidate, loadModel, OneClassSVM, Pipeline, SVC, TableEncoder } from "../src/index.js";

const times = (count, at) => Array.from({ length: count }, (_, k) => at(k));
const LABELS = times(30, (k) => (k < 15 ? "a" : "b"));
const pipeline = (options = {}) => new Pipeline([new TableEncoder(options), new SVC()]);
const saved = (model) => loadModel(JSON.stringify(model));

const COLUMNS = {
  price: (k) => ["None", "#N/A", "-"][k] ?? `$1,${200 + k}.50`,
  weight: (k) => (k % 2 ? `1.${200 + k}` : `${900 + k},5`),
  rate: (k) => `${10 + k}%`,
  length: (k) => (k === 4 ? "-999.0" : `${30 + k} mm`),
  sold: (k) => `${1 + k}/11/2007`,
  shipped: (k) => `3/${1 + k}/2008`,
  colour: (k) => ["red", "#N/A", "None"][k % 3],
};
const RAW = times(30, (k) => Object.fromEntries(Object.entries(COLUMNS).map(([name, at]) => [name, at(k)])));
const CSV = parseCsv([Object.keys(COLUMNS), ...RAW.map(Object.values)].map((row) => row.join("\t")).join("\n"), {
  missing: ["-999"],
});
const MODEL = saved(pipeline({ dialect: CSV.dialect, missing: ["-999"] }).fit(CSV.rows, LABELS));

test("a saved model reads raw cells as the CSV reader read them", () => {
  expect(CSV.rows[5]).toEqual({
    price: 1205.5,
    weight: 1205,
    rate: 0.15,
    length: 35,
    sold: "2007-11-06",
    shipped: "2008-03-06",
    colour: "None",
  });
  expect(RAW.map((row) => MODEL.decisionFunction([row])[0])).toEqual([...MODEL.decisionFunction(CSV.rows)]);
});

test("training on the raw cells gives the same model", () => {
  expect(saved(pipeline({ missing: ["-999"] }).fit(RAW, LABELS)).decisionFunction(RAW)).toEqual(
    MODEL.decisionFunction(CSV.rows),
  );
});

test.each([
  ["price", "€5"],
  ["rate", "12"],
  ["length", "4 cm"],
  ["weight", "12%"],
  ["weight", "12abc"],
  ["sold", "11/30/2007"],
])("in the column %s, %j is refused", (name, cell) => {
  expectRefusal(() => MODEL.predict([{ ...RAW[5], [name]: cell }]), "INVALID_DATA", new RegExp(`"${name}"`));
});

test("with no dialect, only the cells that can mean one thing are read", () => {
  const model = pipeline().fit(CSV.rows, LABELS);
  const decide = (cells) => model.decisionFunction([{ ...CSV.rows[5], ...cells }])[0];
  expect(decide({ price: "$1,200", rate: "10%", sold: "30/11/2007", length: "None" })).toBe(
    decide({ price: 1200, rate: 0.1, sold: "2007-11-30", length: null }),
  );
  expectRefusal(() => decide({ weight: "1,200" }), "INVALID_DATA", /comma/);
  expectRefusal(() => decide({ sold: "01/02/2007" }), "INVALID_DATA", /order of day and month/);
});

test("a model of the first release still takes a point for the decimal mark", () => {
  const rows = times(30, (k) => ({ x: 1000 + k * k }));
  const jsonOf = (options) => pipeline(options).fit(rows, LABELS).toJSON();
  const older = { ...jsonOf({ dialect: { decimal: "," }, missing: ["-999"] }), version: 1 };
  older.steps[0].spelling.formats = undefined;
  const decide = (...cells) => loadModel(older).decisionFunction(cells.map((x) => ({ x })));
  expect(decide("1.200", "-999.0", "1.200,5")).toEqual(decide(1.2, null, 1200.5));
});

test("a row that lacks a key is refused in a batch as it is alone, unless the key is optional", () => {
  const rows = times(30, (k) => ({ size: k / 7, age: (k * k) % 11 }));
  const batch = [rows[0], { sise: 1, age: 2 }];
  expectRefusal(() => pipeline().fit(rows, LABELS).predict(batch), "SHAPE_MISMATCH", /row 1.*"size"/);
  expect(
    pipeline({ optional: ["size"] })
      .fit(rows, LABELS)
      .predict(batch),
  ).toHaveLength(2);
});

test("a fold knows what the whole table shows of absent keys and date order", async () => {
  const rows = times(30, (k) => ({
    ...(k !== 3 && { size: k / 7 }),
    day: `${k === 9 ? 25 : 1 + (k % 9)}/0${1 + (k % 4)}/2024`,
  }));
  const { scores } = await crossValidate(pipeline(), rows, LABELS);
  expect(scores.filter(Number.isFinite)).toHaveLength(5);
});

test("a name matches in another spelling only where no other does", () => {
  const encode = (names, row) =>
    new TableEncoder({ scale: "none" })
      .fit(times(3, (k) => Object.fromEntries(names.map((name) => [name, k / 3]))))
      .transform([row])
      .toRows()[0];
  expect(encode(["Unit Price", "Mass (g)"], { massG: 2, unit_price: 1 })).toEqual([1, 2]);
  expect(encode(["Unit Price"], { unit_price: 1, "UNIT PRICE": 2 })).toEqual([2]);
  // The first release read the header t,T as t and T_2, and its models take either name.
  for (const name of ["T_2", "T"]) expect(encode(["t", "T_2"], { t: 1, [name]: 2 })).toEqual([1, 2]);
  for (const [names, row] of [
    [["t", "T"], { t: 1 }],
    [["Unit Price"], { unit_price: 1, unitPrice: 2 }],
    [["x1_1"], { x11: 1 }],
  ])
    expectRefusal(() => encode(names, row), "SHAPE_MISMATCH", /lacks/);
});

test("a new value in a constant column marks an outlier", () => {
  const rows = times(60, (k) => ({ heat: Math.sin(k), valve: 0.1, state: "on" }));
  const model = saved(new Pipeline([new TableEncoder(), new OneClassSVM({ nu: 0.05 })]).fit(rows));
  const row = { heat: 0.8, valve: 0.1, state: "on" };
  expect(model.predict([row, { ...row, valve: 900 }, { ...row, state: "off" }])).toEqual([1, -1, -1]);
});

test("a marker is suspected only where it lies far from the rest, in a target too", () => {
  const warns = (x, y = LABELS) =>
    pipeline()
      .fit(
        x.map((value) => ({ value })),
        y,
      )
      .report.warnings.some(({ code }) => code === "LIKELY_MISSING_MARKER");
  const ages = times(30, (k) => 20 + 2.5 * k);
  expect([999, -99, 99].map((value) => warns(ages.with(3, value)))).toEqual([true, true, false]);
  expect(
    warns(
      ages,
      times(30, (k) => [1, 2, -999][k % 3]),
    ),
  ).toBe(true);
});

test("matching keys in another letter case lists each row's keys once, however wide it is", () => {
  const rowAt = (prefix, k) => Object.fromEntries(times(200, (j) => [prefix + j, k + j / 7]));
  const step = new TableEncoder().fit(times(3, (k) => rowAt("x", k)));
  let listings = 0;
  step.transform([new Proxy(rowAt("X", 1), { ownKeys: (row) => ++listings && Reflect.ownKeys(row) })]);
  expect(listings).toBe(1);
});

test("only a column with one unit is numbers", () => {
  const read = (...cells) => parseCsv(`k;x\n${cells.map((cell) => `1;${cell}`).join("\n")}`).rows.map(({ x }) => x);
  expect(read("39 mm", "4,5mm", "40", "41 mm")).toEqual([39, 4.5, 40, 41]);
  expect(read("1 day", "2 days")).toEqual([1, 2]);
  for (const cells of [
    ["39 mm", "4 cm", "40 mm"],
    ["1A", "2A", "3A", "1B"],
    ["12k", "15k", "800"],
  ])
    expect(read(...cells)).toEqual(cells);
});

test("a line of one unit and dashes is no row", () => {
  const { rows, warnings } = parseCsv("kind,price,rate\n,$,-\na,1.5,2\nb,2.5,3\na,3.5,4");
  expect([rows.length, warnings.map(({ code }) => code)]).toEqual([3, ["SKIPPED_UNITS"]]);
});

test.each(["OK", "ｏｋ"])("the label %s beside ok gets a warning", (label) => {
  const labels = times(30, (k) => ["ok", "bad", label][k % 3]);
  const { report } = pipeline().fit(
    times(30, (k) => ({ x: k / 7 })),
    labels,
  );
  expect(report.warnings.map(({ code }) => code)).toContain("SIMILAR_CLASSES");
});

test.each([
  [["Torg", "Dream", "Torg."], ["SIMILAR_CATEGORIES"]],
  [["Aa", "AA", "St. Ives"], []],
])("the categories %j give the warnings %j", (names, codes) => {
  const { report } = pipeline().fit(
    times(30, (k) => ({ island: names[k % 3] })),
    times(30, (k) => k % 3 === 0),
  );
  expect(report.warnings.map(({ code }) => code)).toEqual(codes);
});
