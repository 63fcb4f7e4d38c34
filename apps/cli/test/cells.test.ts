// Vectors and periods as programs print them.
import { parseCsv } from "@svm/data";
import { inferSchema, readColumns } from "@svm/table";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json } = scratchFolder();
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

test.each([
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
  ["2020-W01|2020W53|2021-W01-7|KW 2/2021", "2019-12-30 2020-12-28 2021-01-10 2021-01-11"],
])("%s are dates", (cells, days) => {
  expect(read(cells.split("|"))).toEqual(["date", days.split(" ").map((day) => Date.parse(day) / 86_400_000)]);
});
