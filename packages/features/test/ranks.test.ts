// The encoder's `scale: "rank"`, its weights and its contrasts.
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { loadStep, TableEncoder } from "../src/index.js";

const mean = (values) => values.reduce((total, value) => total + value) / values.length;
const deviation = (values) => Math.sqrt(mean(values.map((value) => (value - mean(values)) ** 2)));
const fit = (rows, options = {}) => new TableEncoder({ scale: "rank", ...options }).fit(rows);
const namesOf = (step) => Array.from({ length: step.outputWidth }, (_, k) => step.featureAt(k).name);

function encode(step, rows) {
  const { data, cols } = step.transform(rows).toDense();
  return rows.map((_, row) => Array.from(data.subarray(row * cols, (row + 1) * cols)));
}

const distance = ([a, b]) => a.reduce((total, value, k) => total + Math.abs(value - b[k]), 0);
const random = new Random(5);
const amounts = Array.from({ length: 2000 }, () => ({ amount: Math.exp(2 * random.normal()) }));

describe("a number", () => {
  test("is half its standardised rank and half its clipped z-score", () => {
    const values = amounts.map(({ amount }) => amount);
    const sorted = values.toSorted((a, b) => a - b);
    const [centre, spread] = [mean(values), Math.sqrt(mean(values.map((value) => value ** 2)) - mean(values) ** 2)];
    const expected = values.map((value) => {
      const z = (value - centre) / spread;
      return (((sorted.indexOf(value) + 0.5) / 2000 - 0.5) * Math.sqrt(12) + z / Math.sqrt(1 + z ** 2 / 16)) / 2;
    });
    const found = encode(fit(amounts), amounts).flat();
    // Between two of the 33 quantiles the rank is off by less than one interval.
    expect(Math.max(...found.map((value, row) => Math.abs(value - expected[row])))).toBeLessThan(Math.sqrt(12) / 64);
  });

  test("keeps rising past the training range, and stays near the other rows", () => {
    const probes = [-1e6, -100, 0, 0.5, 3, 1e3, 1e4, 1e5, 1e6].map((amount) => ({ amount }));
    const found = encode(fit(amounts), [...probes, { amount: 1e300 }]).flat();
    for (let k = 1; k < found.length; k++) expect(found[k]).toBeGreaterThan(found[k - 1]);
    expect(Math.max(...found.map(Math.abs))).toBeLessThan(3);
  });

  test("can be read back from its feature", () => {
    const step = fit(amounts, { weights: { amount: 0.3 } });
    const probes = [-2, 0.01, 1, 40, 5000];
    const features = encode(
      step,
      probes.map((amount) => ({ amount })),
    );
    expectClose(features.flat().map(step.featureAt(0).valueAt), probes, 1e-9);
    expect(step.featureAt(0).valueAt(9)).toBeNaN();
  });

  test("is stored as a few quantiles", () => {
    expect(fit(amounts).table[0].ranks.quantiles).toHaveLength(33);
    expect(fit(amounts.slice(0, 24)).table[0].ranks.quantiles).toHaveLength(4);
  });

  test("counts a row of weight 2 as the row twice", () => {
    const rows = amounts.slice(0, 60);
    const sampleWeight = rows.map((_, row) => row % 3);
    const weighted = new TableEncoder({ scale: "rank" }).fit(rows, { sampleWeight });
    const repeated = fit(rows.flatMap((row, k) => new Array(sampleWeight[k]).fill(row)));
    expectClose(encode(weighted, rows).flat(), encode(repeated, rows).flat(), 1e-12);
  });

  test("that is missing differs from the median, unless it was given a fill", () => {
    const rows = [1.5, 2.5, 3.5, null].map((size) => ({ size }));
    const [, median, , missing] = encode(fit(rows), rows);
    expect([median[1], missing]).toEqual([0, [median[0], 1]]);
    expect(namesOf(fit(rows))).toEqual(["size", "size is missing"]);
    expect(namesOf(fit(rows, { fill: { size: 0 } }))).toEqual(["size"]);
  });
});

describe("a date", () => {
  const every = (hours, count) =>
    Array.from({ length: count }, (_, k) => ({ at: new Date(Date.UTC(2020, 0, 1, hours * k)) }));
  const monthly = (step) => Array.from({ length: 40 }, (_, k) => ({ at: new Date(Date.UTC(2000, step * k, 1)) }));

  test.each([
    ["hours of three days", every(1, 72), ["day"]],
    ["days of two months", every(24, 60), ["week"]],
    ["days of two years", every(24, 730), ["week", "year"]],
    ["Wednesdays", every(168, 110), ["year"]],
    ["months", monthly(1), ["year"]],
    ["years", monthly(12), []],
  ])("has the cycles that its column shows: %s", (_, rows, cycles) => {
    expect(fit(rows).table[0].cycles).toEqual(cycles);
  });

  test("has a straight trend, or none", () => {
    const later = every(24 * 700, 3);
    const [a, b, c] = encode(fit(every(24, 60)), later);
    expect(b[0] - a[0]).toBeGreaterThan(30);
    expect(c[0] - b[0]).toBeCloseTo(b[0] - a[0], 9);
    expect(distance(encode(fit(every(24, 60), { trend: false }), later))).toBeCloseTo(0, 9);
  });
});

const table = Array.from({ length: 120 }, (_, k) => {
  const air = 300 + 2 * random.normal();
  const vector = Array.from({ length: 30 }, () => 50 * random.normal());
  const note = `the parcel was ${["late", "lost", "early"][k % 3]} again ${k % 40} times this week`;
  const seen = new Date(Date.UTC(2020, 0, k));
  const inside = k % 10 === 0 ? null : air + 10 + random.normal() / 2;
  return { air, inside, colour: ["red", "blue"][k % 2], vector, note, seen };
});
const types = { note: "text" };
const columnOf = (step, name) => {
  const places = namesOf(step).flatMap((feature, k) => (feature.startsWith(name) ? [k] : []));
  return encode(step, table).map((row) => places.map((k) => row[k]));
};

test("two categories lie 1 apart, and a vector varies as much as one standardised number", () => {
  const step = fit(table, { types });
  expect(distance(columnOf(step, "colour"))).toBe(1);
  const vectors = columnOf(step, "vector");
  const variances = vectors[0].map((_, k) => deviation(vectors.map((vector) => vector[k])) ** 2);
  expect(30 * mean(variances)).toBeCloseTo(1, 9);
});

test.each(["rank", "standard"])("a weight multiplies all of a column's features, with the scale %s", (scale) => {
  const weights = { air: 2, inside: 0, colour: 0.25, vector: 3, note: 0.5 };
  const [plain, weighted] = [fit(table, { scale, types }), fit(table, { scale, types, weights })];
  for (const { name, weight } of weighted.table) {
    expect(weight).toBe(weights[name] ?? 1);
    const expected = columnOf(plain, name).flatMap((row) => row.map((value) => weight * value));
    expectClose(columnOf(weighted, name).flat(), expected, 1e-12, 1);
  }
});

test("a contrast is the standardised gap between two columns, whatever their own weights", () => {
  const rows = table.filter(({ inside }) => inside !== null).map(({ air, inside }) => ({ air, cold: -inside }));
  const contrasts = [{ columns: ["air", "cold"], weight: 3 }];
  const step = fit(rows, { scale: "standard", contrasts, weights: { air: 0.1 } });
  const spreads = ["air", "cold"].map((name) => deviation(rows.map((row) => row[name])));
  const gaps = rows.map(({ air, cold }) => air / spreads[0] + cold / spreads[1]);
  expect(namesOf(step)).toEqual(["air", "cold", "air against cold"]);
  expectClose(
    encode(step, rows).map((row) => row[2]),
    gaps.map((gap) => (3 * (gap - mean(gaps))) / deviation(gaps)),
    1e-9,
  );
});

test("the saved step encodes the same, and a damaged one is refused", () => {
  const step = fit(table, { types, trend: false, weights: { air: 2 }, contrasts: [{ columns: ["air", "inside"] }] });
  const saved = () => JSON.parse(JSON.stringify(step));
  expect(loadStep(saved()).transform(table)).toEqual(step.transform(table));
  for (const damage of [
    ({ columns }) => columns[0].ranks.quantiles.reverse(),
    ({ columns }) => columns[0].ranks.ranks.pop(),
    ({ columns }) => Object.assign(columns[0], { weight: -1 }),
    ({ columns }) => columns[5].cycles.push("month"),
    ({ contrasts }) => contrasts[0].columns.fill("colour"),
  ]) {
    const damaged = saved();
    damage(damaged);
    expectRefusal(() => loadStep(damaged), "INVALID_MODEL");
  }
});

test("bad weights and contrasts are refused", () => {
  expect(() => fit(table, { weights: { air: -1 } })).toThrow(/weights/);
  expect(() => fit(table, { weights: { wind: 1 } })).toThrow(/wind/);
  expect(() => fit(table, { contrasts: [{ columns: ["air"] }] })).toThrow(/two names/);
  expect(() => fit(table, { contrasts: [{ columns: ["air", "colour"] }] })).toThrow(/takes no contrast/);
});
