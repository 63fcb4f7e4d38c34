import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const at = (name) => fixturePath(`formats/${name}`);
const numbersOf = (...args) => {
  const { stdout, stderr, status } = svm(["predict", "m.json", ...args]);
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

test("each format gives the model that CSV gives, and predicts as it does", () => {
  train(at("plants.csv"), "--target", "fate");
  const [expected, scores] = [machines(), numbersOf(at("plants.csv"), "--scores")];
  for (const name of [
    "plants.jsonl",
    "plants.json",
    "plants.arff",
    "sparse.arff",
    "plants.parquet",
    "indexed.parquet",
    "polars.parquet",
  ]) {
    train(at(name), "--target", "fate");
    expect(machines(), name).toEqual(expected);
    if (name !== "indexed.parquet") expect(numbersOf(at(name), "--scores"), name).toEqual(scores);
  }
});

test("a vector is the same as NumPy prints it, as JSON, in Parquet and as a row of an array", () => {
  train(at("vectors.csv"), "--target", "fate", "--scale", "unit");
  const [expected, scores] = [machines(), numbersOf(at("vectors.csv"), "--scores")];
  for (const name of ["vectors.jsonl", "vectors.parquet"]) {
    train(at(name), "--target", "fate", "--scale", "unit");
    expect(machines(), name).toEqual(expected);
  }
  expect(numbersOf(at("X.npy"), "--scores")).toEqual(scores);
});

test.each([
  ["fate", "size", ["--scores"]],
  ["size", "fate", []],
])("an array with the labels %s gives the model that CSV gives", (target, other, flags) => {
  train(at("X.csv"), "--target", target, "--ignore", other, "--tol", "1e-9");
  const expected = numbersOf(at("X.npy"), ...flags);
  const cells = readFileSync(at("X.csv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(",").at(target === "fate" ? -2 : -1));
  write("headed.txt", cells.join("\n"));
  write("bare.txt", cells.slice(1).join("\r\n"));
  for (const labels of [[at(`${target}.npy`)], ["headed.txt"], ["bare.txt"], [at("X.csv"), "--target", target]]) {
    train(at("X.npy"), "--labels", ...labels, "--tol", "1e-9");
    expectClose(numbersOf(at("X.npy"), ...flags), expected, 1e-6);
  }
  const { test: scores } = train(
    at("X.npy"),
    "--labels",
    "bare.txt",
    "--test",
    at("X-half.npy"),
    "--test-labels",
    "headed.txt",
  );
  expect(json("evaluate", "m.json", at("X.npy"), "--labels", at(`${target}.npy`))).toEqual(scores);
});

test("ARFF predicts its last attribute, and one that is wide and sparse stays sparse", () => {
  expect(svm(["train", fixturePath("reports/06-weka.arff")]).stdout).toMatch(/30 rows.*Classes +dies, lives/s);
  expect(svm(["train", at("plants.arff")]).stderr).toMatch(/target is the column "fate"/);
  const words = Array.from({ length: 200_000 }, (_, k) => `@attribute w${k} numeric\n`).join("");
  const rows = Array.from({ length: 500 }, (_, k) => `{${k % 2 ? "0 spam,1" : "2"} 1,${3 + 399 * k} 1}\n`).join("");
  write("wide.arff", `@relation r\n@attribute kind {ham,spam}\n${words}@data\n${rows}`);
  expect(train("wide.arff", "--type", "linear-svc", "--test", "wide.arff").test).toMatchObject({
    accuracy: 1,
    classes: ["ham", "spam"],
  });
});

test("a bad file is refused with its place", () => {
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
    const { status, stderr } = svm(["train", ...args]);
    expect([status > 0, stderr]).toEqual([true, expect.stringMatching(cause)]);
  }
  expect(read("short.txt")).toBe("a\nb\n");
});
