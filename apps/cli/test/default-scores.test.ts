// What the command gives with no flag, on files that used to get a score, a probability or a threshold that was not true.
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const file = (name) => fixturePath(`defaults/${name}`);
const columnsOf = ({ stdout }) => {
  const [header, ...rows] = stdout
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return Object.fromEntries(header.map((name, k) => [name, rows.map((row) => row[k])]));
};
const recallOf = ({ perClass }, wanted) => perClass.find(({ label }) => label === wanted).recall;
const lines = (count, lineOf) => Array.from({ length: count }, (_, k) => `${lineOf(k)}\n`).join("");

test("copies of a row stay on one side, so noise scores as noise", async () => {
  const name = file("02-repeated-rows.csv");
  expect((await json("tune", name)).test.accuracy).toBeLessThan(0.7);
  expect((await svm(["tune", name, "-C", "1"])).stdout).toMatch(/Chosen .*repeat an earlier one.*--no-group/);
  expect((await json("tune", name, "--no-group")).test.accuracy).toBeGreaterThan(0.9);
});

test("a repeating identifier groups the rows, and is not in the model", async () => {
  const name = file("03-same-customer.csv");
  expect((await json("tune", name, "-o", "m.json")).test.accuracy).toBeLessThan(0.75);
  expect(read("m.json")).not.toContain("P001");
  expect((await svm(["train", name])).stdout).toMatch(/Chosen .*"patient_id".*--no-group/);
  expect((await json("tune", name, "--no-group")).test.accuracy).toBeGreaterThan(0.9);
});

test("the target under other names is left out, unless its type is set", async () => {
  const name = file("04-target-copy.csv");
  expect((await json("tune", name)).test.accuracy).toBeLessThan(0.9);
  expect((await svm(["train", name])).stdout).toMatch(/Chosen .*"label_text" is the target under other names/);
  expect((await json("tune", name, "--categorical", "label_text")).test.accuracy).toBe(1);
});

test("the folds for probabilities keep a group together", async () => {
  const flags = ["--group", "patient_id", "--probability", "-C", "1", "--gamma", "0.125"];
  const scored = await json(
    "train",
    file("08-group-probabilities.csv"),
    ...flags,
    "--test",
    file("08-group-probabilities.new.csv"),
  );
  expect(scored.test.logLoss).toBeLessThan(0.75);
});

test("a threshold protects the rarer class, whose scores are high", async () => {
  const later = file("12-wrong-positive.new.csv");
  const { threshold, test } = await json(
    "train",
    file("12-wrong-positive.csv"),
    "--min-recall",
    "0.9",
    "--test",
    later,
    "-o",
    "m.json",
  );
  expect(threshold.positive).toBe("fraud");
  expect(recallOf(test, "fraud")).toBeGreaterThan(0.85);
  const { prediction, score } = columnsOf(await svm(["predict", "m.json", later, "--scores"]));
  expect(score.map((value) => (Number(value) >= threshold.threshold ? "fraud" : "legit"))).toEqual(prediction);
  const other = columnsOf(await svm(["predict", "m.json", later, "--scores", "--positive", "legit"]));
  expect(other.score.map((value) => -value)).toEqual(score.map(Number));
});

test("numbers under the name date put the rows in order", async () => {
  const tune = ["tune", file("17-numeric-dates.jsonl"), "--target", "level"];
  const found = await json(...tune);
  expect(found.test).toEqual((await json(...tune, "--time", "date")).test);
  expect(found.test.r2).toBeLessThan(0.5);
  expect((await json(...tune, "--no-time")).test.r2).toBeGreaterThan(0.9);
});

test("an amount that is often 0 and never less gets no prediction or bound below 0", async () => {
  const later = file("19-negative-bounds.new.csv");
  const least = async (...flags) => {
    const { test } = await json(
      "train",
      file("19-negative-bounds.csv"),
      "--target",
      "claim",
      "--intervals",
      ...flags,
      "--test",
      later,
      "-o",
      "m.json",
    );
    expect(test.intervals.covered).toBeGreaterThan(0.86);
    return Math.min(...Object.values(columnsOf(await svm(["predict", "m.json", later, "--coverage", "0.9"]))).flat());
  };
  expect(await least()).toBe(0);
  expect(await least("--no-floor")).toBeLessThan(0);
});

test("a threshold keeps its promise where scores tie", async () => {
  const name = file("31-tied-scores.csv");
  const { threshold, test } = await json("train", name, "--min-recall", "0.8", "--positive", "yes", "--test", name);
  const { recall, precision } = test.perClass.find(({ label }) => label === "yes");
  expect(recall).toBeGreaterThanOrEqual(Math.max(threshold.recall, 0.8));
  expect(precision).toBeGreaterThanOrEqual(threshold.precision);
});

test("prices in LIBSVM text are fitted in their own units", async () => {
  const random = new Random(1);
  const houses = () =>
    lines(400, () => {
      const area = 500 + 2500 * random.uniform();
      const rooms = 1 + random.integer(5);
      return `${Math.round(90 * area + 40_000 * rooms + 10_000 * random.normal())} 1:${area} 2:${rooms}`;
    });
  write("houses.svm", houses());
  write("later.svm", houses());
  const train = ["train", "houses.svm", "--test", "later.svm"];
  expect((await json(...train)).test.r2).toBeGreaterThan(0.95);
  expect((await json(...train, "--type", "svr", "--no-scale-target", "--scale", "none")).test.r2).toBeLessThan(0.1);
});

test("outlier detection flags a small share, is tuned without labels, and is scored on any two", async () => {
  const random = new Random(2);
  // Healthy rows lie on a ring, and faulty ones inside it.
  const rowAt = (radius) => {
    const angle = 2 * Math.PI * random.uniform();
    return `${radius * Math.cos(angle) + 0.05 * random.normal()},${radius * Math.sin(angle) + 0.05 * random.normal()}`;
  };
  write("healthy.csv", `a,b\n${lines(600, () => rowAt(1))}`);
  write("later.csv", `a,b,state\n${lines(550, (k) => (k < 500 ? `${rowAt(1)},ok` : `${rowAt(0.6)},fault`))}`);
  const scores = () => json("evaluate", "m.json", "later.csv", "--target", "state", "--positive", "fault");
  expect((await svm(["train", "healthy.csv", "--type", "one-class", "-o", "m.json"])).stdout).toMatch(
    /Chosen .*5%.*--nu/,
  );
  expect(recallOf(await scores(), "ok")).toBeGreaterThan(0.88);
  await json("tune", "healthy.csv", "--type", "one-class", "-o", "m.json");
  const tuned = await scores();
  expect(Math.min(recallOf(tuned, "ok"), recallOf(tuned, "fault"))).toBeGreaterThan(0.88);
  const labelled = await json(
    "tune",
    "later.csv",
    "--type",
    "one-class",
    "--target",
    "state",
    "--positive",
    "fault",
    "-o",
    "m.json",
  );
  expect(labelled.test).toMatchObject({ positive: "fault", classes: ["fault", "ok"] });
  expect((await json("evaluate", "m.json", "later.csv")).rocAuc).toBeGreaterThan(0.8);
});
