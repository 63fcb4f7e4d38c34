// What a file's format declares is taken as it is.
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseCsv } from "@svm/data";
import { openTable, readParquet } from "@svm/data/internal";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write, cwd } = scratchFolder();
const at = (name) => fixturePath(`defaults/${name}`);
const parquet = (name) => fixturePath(`parquet/${name}`);

async function trained(...args) {
  const result = await json("train", ...args, "-o", "m.json");
  const model = JSON.parse(read("m.json"));
  return {
    ...result,
    model,
    columns: Object.fromEntries(model.steps[0]?.columns?.map((column) => [column.name, column]) ?? []),
  };
}

async function tableOf(name) {
  const stored = await readParquet(readFileSync(parquet(name)));
  return openTable({ bytes: new Uint8Array(), format: "parquet", stored }, {});
}

test("MEKA's -C makes the first attributes the labels, or the last ones", async () => {
  const text = readFileSync(at("10-meka-labels.arff"), "utf8");
  const [head, body] = text.split("@data\n");
  const lines = head.trim().split("\n");
  const rows = body.replace(/^(\d,\d,\d),(.*)$/gm, "$2,$1");
  write(
    "last.arff",
    ["@relation 'songs: -C -3 -R'", ...lines.slice(4), ...lines.slice(1, 4), "@data", rows].join("\n"),
  );
  for (const path of [at("10-meka-labels.arff"), "last.arff"]) {
    const { model, test: scores } = await trained(path, "--test", path);
    expect(model.classes).toEqual(["calm", "happy", "sad"]);
    expect(scores.microF1).toBeGreaterThan(0.97);
  }
});

test("a wide, sparse MEKA file has its labels too", async () => {
  const words = Array.from({ length: 1200 }, (_, k) => `@attribute w${k} numeric\n`).join("");
  const rows = "{0 1,2 1}\n{1 1,3 1}\n{0 1,1 1,2 1,3 1}\n{4 1}\n".repeat(10);
  write("wide.arff", `@relation 'mail: -C 2'\n@attribute a {0,1}\n@attribute b {0,1}\n${words}@data\n${rows}`);
  expect((await trained("wide.arff", "--type", "linear-svc")).model.classes).toEqual(["a", "b"]);
  expect((await json("evaluate", "m.json", "wide.arff")).microF1).toBe(1);
});

test.each([
  ["22-excel-asian-csv.csv", "22-excel-asian-csv.new.csv", ["--target", "类别"]],
  ["26-durations.parquet", "26-durations.new.parquet", []],
  ["27-declared-dates.arff", "27-declared-dates.arff", []],
])("a model of %s gets all of %s right", async (name, later, flags) => {
  expect((await trained(at(name), "--test", at(later), ...flags)).test.accuracy).toBe(1);
});

test("a workbook is trained and tested on, by its sheets", async () => {
  expect((await svm(["train", at("25-workbook.xlsx"), "--test", at("25-workbook.xlsx")])).stdout).toMatch(
    /500 rows, 4 columns.*Numbers +m1, m2, m3.*\/500/s,
  );
  const path = fixturePath("workbooks/sheets.xlsx");
  expect((await svm(["train", path])).stderr).toMatch(/"Train", "Test", "Prices".*--sheet/);
  const args = ["train", path, "--target", "fate", "--sheet", "Train", "--test", path, "--test-sheet", "Test"];
  expect((await svm(args)).stdout).toMatch(/20 rows.*\/10\)/s);
});

test("a column whose name is a number keeps its place", async () => {
  expect((await svm(["train", at("28-column-order.jsonl"), "--target", "3"])).stdout).toMatch(/regression of "2024"/);
  expect((await tableOf("shops.parquet")).columns).toEqual(["region", "2024", "shop", "wait"]);
});

test("a marker for no value is found among float32 values", async () => {
  expect((await svm(["train", at("29-float32-marker.parquet"), "--missing=-999.9"])).stderr).toMatch(
    /21 values of "b"/,
  );
});

test("float32 values and periods are what pandas prints", async () => {
  expect((await tableOf("values.parquet")).rows).toEqual(parseCsv(readFileSync(parquet("values.csv"))).rows);
});

test("a duration is the same in each of Arrow's units, and in a nested column", async () => {
  const { rows } = await tableOf("arrow.parquet");
  for (const unit of ["s", "ms", "us", "ns"])
    expect(rows.map((row) => row[unit])).toEqual(["PT0S", "PT90S", "-PT5S", "PT400000000S", null]);
  expect(rows[0]).toMatchObject({ "call.wait": "PT1.5S", "call.share": 0.1, vector: [0.1, -999.9] });
});

test("a model of durations takes them as text, and refuses bare numbers", async () => {
  await trained(at("26-durations.parquet"));
  expect((await svm(["predict", "m.json", "-"], "wait\n0 days 00:00:01\n9 days 00:00:00\n")).stdout).toBe(
    "prediction\nok\nlate\n",
  );
  expect(await svm(["predict", "m.json", "-"], '{"wait":1000}')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/duration/),
  });
});

test("a later column in another unit is refused, and one stray cell is missing", async () => {
  write(
    "kg.csv",
    `mass,label\n${Array.from({ length: 40 }, (_, k) => `${k}.5 kg,${k < 20 ? "light" : "heavy"}\n`).join("")}`,
  );
  await trained("kg.csv");
  const predict = (text) => svm(["predict", "m.json", "-"], `mass\n${text}`);
  expect(await predict("3 lb\n38 lb\n")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/line 2.*"3 lb".*in kg/),
  });
  expect(await predict("3 lb\n38 kg\n")).toMatchObject({ status: 0, stderr: expect.stringMatching(/STRAY_VALUE/) });
});

test("a name that a guessed encoding has garbled comes with the warning", async () => {
  write("sjis.csv", Buffer.from("n,\x92\x6a\n1,a\n2,b\n", "latin1"));
  expect((await svm(["train", "sjis.csv", "--target", "男"])).stderr).toMatch(/windows-1252.*--encoding.*no column/s);
});

test("categoricals stay categories, NA among them, and a duration as the target is a quantity", async () => {
  const { model, columns } = await trained(parquet("shops.parquet"), "--target", "wait");
  expect(model.kind).toBe("regressor");
  expect(columns.shop.categories).toEqual(["14", "15", "3"]);
  expect(columns.region.categories).toEqual(expect.arrayContaining(["", "EU", "NA"]));
  expect((await svm(["train", parquet("shops.parquet")])).stderr).toMatch(/Name the column to predict/);
});

test("pandas' index of dates is the table's time", async () => {
  const { stderr } = await svm(["train", at("30-date-index.parquet")]);
  expect(stderr).toMatch(/rows' time is the file's index of dates, "column1"/);
  expect((await trained(at("30-date-index.parquet"))).columns.column1.type).toBe("date");
  expect((await svm(["predict", "m.json", "-"], ",a,b\n2024-01-01,1,1\n")).status).toBe(0);
  expect((await svm(["train", at("30-date-index.parquet"), "--no-time"])).stderr).not.toMatch(/index/);
});

test("a partitioned folder is the table that was saved", async () => {
  const scoresOf = async (path) => {
    await trained(path, "--target", "fate", "--tol", "1e-9");
    const { stdout } = await svm(["predict", "m.json", fixturePath("formats/plants.csv"), "--scores"]);
    return stdout
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => Number(line.split(",").at(-1)));
  };
  const expected = await scoresOf(fixturePath("formats/plants.csv"));
  expect(await scoresOf(parquet("plants"))).toEqual(expected.map((score) => expect.closeTo(score, 4)));
});

test("a folder that is not one table is refused", async () => {
  for (const name of ["empty", "mixed", "delta/_delta_log"]) mkdirSync(join(cwd, name), { recursive: true });
  for (const name of ["arrow.parquet", "shops.parquet"]) cpSync(parquet(name), join(cwd, "mixed", name));
  for (const [path, cause] of [
    ["empty", /folder, with no Parquet file/],
    ["mixed", /shops.parquet: it lacks the column "s"/],
    ["delta", /Delta/],
  ])
    expect((await svm(["train", path])).stderr).toMatch(cause);
});

test("ARFF's last attribute is the target, and its nominal values are categories, NA too", async () => {
  const rows = Array.from(
    { length: 60 },
    (_, k) =>
      `${k % 7},${k === 0 ? "5more" : 2 + (k % 3)},${k % 2 || k < 4 ? "NA,NA" : "EU,?"},${k % 2 ? "NA" : "far"}\n`,
  );
  const attributes = ["y numeric", "doors {2,3,4,5more}", "region {NA,EU}", "other {NA}", "kind {NA,far}"];
  write(
    "cars.arff",
    `@relation r\n${attributes.map((text) => `@attribute ${text}\n`).join("")}@data\n${rows.join("")}`,
  );
  write("cars.csv", "y,doors,region,other,kind\n1,2,NA,NA,NA\n1,2,EU,,far\n");
  const { model, columns, test: scores } = await trained("cars.arff", "--test", "cars.csv");
  expect([model.classes, columns.doors.type, columns.region.categories]).toEqual([
    ["NA", "far"],
    "category",
    ["NA", "EU"],
  ]);
  expect(scores).toMatchObject({
    accuracy: 1,
    confusion: [
      [1, 0],
      [0, 1],
    ],
  });
  expect((await svm(["predict", "m.json", "cars.csv"])).stdout).toBe("prediction\nNA\nfar\n");
  expect((await trained("cars.arff", "--target", "y", "--missing", "NA")).columns.region.categories).not.toContain(
    "NA",
  );
});

test.each([
  ["1h", "2h", "3h", "never"],
  ["12 months", "36 months", "60 months", "6 months"],
  ["2020Q1", "2020Q2", "2021Q1", "unknown"],
])("the nominal values %s, %s, %s and %s are categories", async (...values) => {
  const rows = Array.from({ length: 60 }, (_, k) => `'${values[k === 0 ? 3 : k % 3]}',${k % 2}\n`);
  write(
    "plans.arff",
    `@relation r\n@attribute plan {'${values.join("','")}'}\n@attribute y {0,1}\n@data\n${rows.join("")}`,
  );
  expect((await trained("plans.arff")).columns.plan.type).toBe("category");
});
