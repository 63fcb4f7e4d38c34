import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const at = (name) => fixturePath(`formats/${name}`);
const numbersOf = async (...args) => {
  const { stdout, stderr, status } = await svm(["predict", "m.json", ...args]);
  expect(status, stderr).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(",").at(-1)));
};
const train = (...args) => json("train", ...args, "-o", "m.json");
const machines = () =>
  JSON.parse(read("m.json")).machines.map(({ weights, dualCoef, intercept }) => [weights, dualCoef, intercept]);

test("each format gives the model that CSV gives, and predicts as it does", async () => {
  await train(at("plants.csv"), "--target", "fate");
  const [expected, scores] = [machines(), await numbersOf(at("plants.csv"), "--scores")];
  for (const name of [
    "plants.jsonl",
    "plants.json",
    "plants.arff",
    "sparse.arff",
    "plants.parquet",
    "indexed.parquet",
    "polars.parquet",
    "../workbooks/plants.xlsx",
    "../workbooks/report.xlsx",
  ]) {
    await train(at(name), "--target", "fate");
    expect(machines(), name).toEqual(expected);
    expect(await numbersOf(at(name), "--scores"), name).toEqual(scores);
  }
});

test("a vector is the same as NumPy prints it, as JSON, in Parquet and as a row of an array", async () => {
  await train(at("vectors.csv"), "--target", "fate", "--scale", "unit");
  const [expected, scores] = [machines(), await numbersOf(at("vectors.csv"), "--scores")];
  for (const name of ["vectors.jsonl", "vectors.parquet"]) {
    await train(at(name), "--target", "fate", "--scale", "unit");
    expect(machines(), name).toEqual(expected);
  }
  expect(await numbersOf(at("X.npy"), "--scores")).toEqual(scores);
});

test.each([
  ["fate", "size", ["--scores"]],
  ["size", "fate", []],
])("an array with the labels %s gives the model that standardised CSV gives", async (target, other, flags) => {
  await train(at("X.csv"), "--target", target, "--ignore", other, "--scale", "standard", "--tol", "1e-9");
  const expected = await numbersOf(at("X.npy"), ...flags);
  const cells = readFileSync(at("X.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(",").at(target === "fate" ? -2 : -1));
  write("headed.txt", cells.join("\n"));
  write("bare.txt", cells.slice(1).join("\r\n"));
  for (const labels of [[at(`${target}.npy`)], ["headed.txt"], ["bare.txt"], [at("X.csv"), "--target", target]]) {
    await train(at("X.npy"), "--labels", ...labels, "--tol", "1e-9");
    expectClose(await numbersOf(at("X.npy"), ...flags), expected, 1e-6);
  }
  const { test: scores } = await train(
    at("X.npy"),
    "--labels",
    "bare.txt",
    "--test",
    at("X-half.npy"),
    "--test-labels",
    "headed.txt",
  );
  expect(await json("evaluate", "m.json", at("X.npy"), "--labels", at(`${target}.npy`))).toEqual(scores);
});

test("ARFF predicts its last attribute, and one that is wide and sparse stays sparse", async () => {
  expect((await svm(["train", fixturePath("reports/06-weka.arff")])).stdout).toMatch(/30 rows.*Classes +dies, lives/s);
  expect((await svm(["train", at("plants.arff")])).stderr).toMatch(/target is the column "fate"/);
  const words = Array.from({ length: 200_000 }, (_, k) => `@attribute w${k} numeric\n`).join("");
  const rows = Array.from({ length: 500 }, (_, k) => `{${k % 2 ? "0 spam,1" : "2"} 1,${3 + 399 * k} 1}\n`).join("");
  write("wide.arff", `@relation r\n@attribute kind {ham,spam}\n${words}@data\n${rows}`);
  expect((await train("wide.arff", "--type", "linear-svc", "--test", "wide.arff")).test).toMatchObject({
    accuracy: 1,
    classes: ["ham", "spam"],
  });
});

test("a bad file is refused with its place", async () => {
  const parquet = readFileSync(at("polars.parquet"));
  write("cut.parquet", parquet.subarray(0, 500));
  write("damaged.parquet", Buffer.from(parquet).fill(255, 4, 60));
  write("word.jsonl", readFileSync(at("plants.jsonl"), "utf8").replace('"height":4.22', '"height":"tall"'));
  write("short.txt", "a\nb\n");
  for (const [args, cause] of [
    [["cut.parquet"], /cut.parquet: byte 500: .*cut off/],
    [["damaged.parquet"], /row group at byte 4/],
    [["word.jsonl", "--target", "fate"], /word.jsonl: line 30, column "height"/],
    [[at("X.npy")], /--labels/],
    [[at("X.npy"), "--labels", "short.txt"], /30 rows, but short.txt has 2 labels/],
    [[at("X.npy"), "--labels", at("X.csv")], /several columns.*--target/],
    [[at("X.npy"), "--labels", "short.txt", "-o", "short.txt"], /short.txt/],
    [[at("X.csv"), "--labels", "short.txt"], /for an .npy file/],
  ]) {
    const { status, stderr } = await svm(["train", ...args]);
    expect([status > 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  }
  expect(read("short.txt")).toBe("a\nb\n");
});

const CODES = ["9007199254740992", "9007199254740993"];
const codeLines = (lineOf) => Array.from({ length: 20 }, (_, k) => `${lineOf(CODES[k % 2], "ab"[k % 2])}\n`).join("");

test("long codes keep their digits in every format, as a feature and as the target", async () => {
  write("codes.csv", `code,label\n${codeLines((code, label) => `${code},${label}`)}`);
  write(
    "codes.jsonl",
    codeLines((code, label) => `{"code":${code},"label":"${label}"}`),
  );
  write(
    "codes.arff",
    `@relation r\n@attribute code integer\n@attribute label {a,b}\n@data\n${codeLines((code, label) => `${code},${label}`)}`,
  );
  for (const path of ["codes.csv", "codes.jsonl", "codes.arff", at("long-codes.parquet")]) {
    await train(path);
    expect(JSON.parse(read("m.json")).steps[0].columns[0].categories, path).toEqual(CODES);
    await train(path, "--target", "code");
    expect((await svm(["predict", "m.json", path])).stdout, path).toBe(`prediction\n${codeLines((code) => code)}`);
  }
  write("sets.csv", `x,label\n${codeLines((code, label) => `${label},[${code}]`)}`);
  await train("sets.csv");
  expect(JSON.parse(read("m.json")).classes).toEqual(CODES);
  write(
    "codes.svm",
    codeLines((code) => `${code} 1:1`),
  );
  expect((await svm(["train", "codes.svm"])).stderr).toMatch(/line 2.*9007199254740993/);
});

test.each([3, 1500])("the row weights of an ARFF file of %i attributes count as copies of the rows", async (width) => {
  const attributes = Array.from({ length: width - 1 }, (_, k) => `@attribute x${k} numeric\n`).join("");
  const file = (lineOf) =>
    `@relation r\n${attributes}@attribute label {a,b}\n@data\n` +
    Array.from({ length: 30 }, (_, k) =>
      lineOf(`{0 ${Math.sin(k)}, 1 ${Math.cos(3 * k)}, ${width - 1} ${"ab"[k % 2]}}`, k % 4),
    ).join("");
  write(
    "weighed.arff",
    file((row, weight) => `${row}, {${weight}}\n`),
  );
  write(
    "copied.arff",
    file((row, weight) => `${row}\n`.repeat(weight)),
  );
  const scores = [];
  for (const path of ["weighed.arff", "copied.arff"]) {
    await train(path, "--gamma", "1", "--tol", "1e-9");
    scores.push(await numbersOf("copied.arff", "--scores"));
  }
  expectClose(scores[0], scores[1], 1e-5);
  write(
    "bad.arff",
    file((row) => `${row}, {-1}\n`),
  );
  expect((await svm(["train", "bad.arff"])).stderr).toMatch(/line \d+: a row's weight.*"-1"/);
});

test("a small file that stands for gigabytes of text is refused", async () => {
  const long = "word ".repeat(200_000);
  write(
    "defaults.arff",
    `@relation r\n@attribute s {'${long}',b}\n@attribute label {a,b}\n@data\n${"{}\n{1 b}\n".repeat(50_000)}`,
  );
  write("keys.jsonl", JSON.stringify({ [long]: Object.fromEntries(Array.from({ length: 50_000 }, (_, k) => [k, k])) }));
  for (const [path, cause] of [
    [at("repeated-text.parquet"), /text.*memory/],
    ["defaults.arff", /memory/],
    ["keys.jsonl", /line 1.*characters long/],
  ])
    expect(await svm(["train", path])).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
});

test("a column of words that is to be numbers is named", async () => {
  for (const name of ["plants.csv", "plants.jsonl"]) {
    const { status, stderr } = await svm(["train", at(name), "--target", "height", "--numeric", "fate"]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/line \d.*"fate"/)]);
  }
});
