// Vectors and periods as programs print them.
import { parseCsv } from "@svm/data";
import { inferSchema, readColumns } from "@svm/table";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, write } = scratchFolder();
const file = (name) => fixturePath(`defaults/${name}.csv`);
const read = (cells) => {
  const rows = cells.map((c) => ({ c }));
  const schema = inferSchema(rows);
  return [schema.columns[0].type, readColumns(schema, rows).c];
};

test("20-printed-vectors", async () => {
  const { test: scores } = await json("train", file("20-printed-vectors"), "--test", file("20-printed-vectors.new"));
  expect(scores.accuracy).toBeGreaterThan(0.96);
});

test.each([
  "tensor([0.5, -2.5, 3.], device='cuda:0', grad_fn=<DivBackward0>)",
  "tensor([[0.5, -2.5,\n 3.]])",
  "array([ 0.5, -2.5,  3. ], dtype=float32)",
  "[np.float32(0.5), np.float32(-2.5), np.float32(3.0)]",
  "[tensor(0.5), tensor(-2.5), tensor(3.)]",
  "DenseVector([0.5, -2.5, 3.0])",
  "{0.5,-2.5,3}",
  "[[0.5 -2.5 3]]",
  "(0.5, -2.5, 3)",
  "c(0.5, -2.5, 3)",
  "0.5 -2.5 3.0",
  "0.5;-2.5;3e0",
])("%j is a vector", (cell) => {
  expect(read([cell])).toEqual(["vector", [[0.5, -2.5, 3]]]);
});

test.each([[["0 0.5 0.25", "1e-05 0.2 0.3", "0 0 0"]], [["0 255 13 4 0 0 7 9", "1 2 3 4 5 6 7 8"]]])(
  "with no brackets, any entry of %j may be whole",
  (cells) => {
    expect(read(cells)).toEqual(["vector", cells.map((cell) => cell.split(" ").map(Number))]);
  },
);

test.each([
  ["-1 days +23:59:55|-1 day, 23:59:55|P-1DT23H59M55S|-2 days|-0:00:05", [-5, -5, -5, -172_800, -5]],
  ["250ms|1.5s|1m 2s 500ms", [0.25, 1.5, 62.5]],
])("%s are durations", (cells, seconds) => {
  expect(read(cells.split("|"))).toEqual(["time", seconds]);
});

test.each([
  ["category", ["33 1 23 45 67 89", "33 6 98 76 54 32"]],
  ["category", ["Jan 30", "Jan 31", "Feb 01", "Mar 02"]],
  ["number", ["(1,200)", "(3,400.5)", "(5,600)", "n.a."]],
  ["category", ["{1,2}", "{3}", "{1,2,3}", "{1,2}", "{3}"]],
  ["category", ["rgb(1, 2, 3)", "rgb(4, 5, 6)"]],
  ["category", ["(0, 10]", "(10, 20]"]],
  ["category", ["[[1 2] [3 4]]", "[[5 6] [7 8]]"]],
  ["category", ["SET-10", "SET-11", "OUT-12"]],
  ["category", ["Jan-30", "Jan-31", "Feb-01", "Mar-02"]],
  ["category", ["Q1", "Q2", "W01", "Jan"]],
])("a %s: %j", (type, cells) => {
  expect(read(cells)[0]).toBe(type);
});

test("months may be a title, and the names of columns", () => {
  expect(parseCsv("March 2010,,\nshop,Jan-10,Feb-10\na,1,2\nb,3,4\n").columns).toEqual(["shop", "Jan-10", "Feb-10"]);
});

test("21-months-and-quarters", async () => {
  const args = ["tune", file("21-months-and-quarters"), "--target", "sales"];
  expect((await json(...args, "--time", "period")).test.rows).toBe(24);
  expect((await svm(args)).stdout).toMatch(/sorted by "period"/);
});

test.each([
  ["Jan-10|Dec-99|Sept '05|Mrz-21", "2010-01-01 1999-12-01 2005-09-01 2021-03-01"],
  ["January 2010|FEB2010|2010 Mar|Apr. 2010", "2010-01-01 2010-02-01 2010-03-01 2010-04-01"],
  ["März 2010|août 2010|enero de 2010|3 okt 2010", "2010-03-01 2010-08-01 2010-01-01 2010-10-03"],
  ["01/2010|2010/2|2010M03|2010年4月|2010年5月6日", "2010-01-01 2010-02-01 2010-03-01 2010-04-01 2010-05-06"],
  ["1990Q1|1990-Q2|Q3 1990|4T1990", "1990-01-01 1990-04-01 1990-07-01 1990-10-01"],
  ["Jan 10|Feb/10|Okt 10", "2010-01-01 2010-02-01 2010-10-01"],
  [
    "1Q20|Q2-20|Q3 '20|2020:Q4|2021 Qtr 1|2021年第2季度",
    "2020-01-01 2020-04-01 2020-07-01 2020-10-01 2021-01-01 2021-04-01",
  ],
  ["2020-01-06/2020-01-12|2020 Week 3|Week 4, 2020", "2020-01-06 2020-01-13 2020-01-20"],
  ["2020-W01|2020W53|2021-W01-7|KW 2/2021", "2019-12-30 2020-12-28 2021-01-10 2021-01-11"],
])("%s are dates", (cells, days) => {
  expect(read(cells.split("|"))).toEqual(["date", days.split(" ").map((day) => Date.parse(day) / 86_400_000)]);
});

test.each([
  ["date", [20240131, 20240229], ["2024-01-31", "2024-02-29"]],
  ["createdAt", [1706659200, "1709208000000"], ["2024-01-31", "2024-02-29T12:00Z"]],
])("under the name %s, %j are dates, and under another they are numbers", (name, cells, dates) => {
  const rows = cells.map((cell, k) => ({ [name]: cell, amount: cell, time: 20240230 - k }));
  const schema = inferSchema(rows);
  expect(schema.columns.map(({ type }) => type)).toEqual(["date", "number", "number"]);
  expect(readColumns(schema, rows)[name]).toEqual(dates.map((date) => Date.parse(date) / 86_400_000));
  expect(inferSchema(rows, { types: { [name]: "number" } }).columns[0].type).toBe("number");
});

test("a file whose dates are digits gives the predictions of one that spells them out", async () => {
  const days = Array.from({ length: 90 }, (_, k) => new Date(Date.UTC(2023, 11, 1 + k)).toISOString().slice(0, 10));
  const text = `date,sales\n${days.map((day, k) => `${day},${k + 10 * (k % 7) + 0.5}`).join("\n")}`;
  write("iso.csv", text);
  write("digits.csv", text.replaceAll("-", ""));
  const printed = [];
  for (const name of ["iso.csv", "digits.csv"]) {
    await json("train", name, "--target", "sales", "-o", "m.json");
    printed.push((await svm(["predict", "m.json", name])).stdout);
  }
  expect(printed[0].trim().split("\n")).toHaveLength(91);
  expect(printed[1]).toBe(printed[0]);
});
