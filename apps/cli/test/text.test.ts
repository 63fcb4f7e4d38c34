import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { LinearSVC, Pipeline, TextVectorizer } from "@svm/core";
import { loadModel } from "@svm/core/predict";
import { describe, expect, test } from "vitest";
import { fixturePath, lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const TICKETS = fixturePath("reports/05-free-text.csv");

test("sentences are learned from by a linear model, which says so and lists its words", async () => {
  const { stdout, stderr } = await svm(["train", TICKETS, "--target", "team", "--test", TICKETS, "-o", "m.json"]);
  expect(stdout).toMatch(/Text +message.*Test accuracy +100\.00%/s);
  expect(stderr).toMatch(/text gives most of the features, so the model is linear/);
  expect(loadModel(read("m.json")).predict([{ message: "Refund me!", channel: "mail" }])).toEqual(["billing"]);
  expect((await svm(["inspect", "m.json"])).stdout).toMatch(/billing +.*refund.*\n tech +.*crash/);
  const [header, first] = (await svm(["predict", "m.json", TICKETS, "--top", "5"])).stdout.split("\n");
  expect([header, first]).toEqual([
    "prediction,score1,prediction2,score2",
    expect.stringMatching(/^billing,[\d.]+,tech,-/),
  ]);
});

test("the flags for text reach the model, and --text overrules the guess", async () => {
  const flags = ["--analyzer", "words", "--word-ngrams", "1-2", "--stop-words", "english", "--max-features", "30"];
  await json("train", TICKETS, "--target", "team", "--text", "channel", ...flags, "-o", "m.json");
  const { featureNames } = loadModel(read("m.json"));
  expect(featureNames).toHaveLength(32);
  expect(featureNames).toEqual(expect.arrayContaining(["channel: chat", "message: refund"]));
  expect(featureNames).not.toContain("message: the");
  expect((await svm(["train", TICKETS, "--target", "team", "--ignore", "message", ...flags])).stderr).toMatch(
    /NO_TEXT/,
  );
});

test("a model of bare strings reads a file with one column of text", async () => {
  const model = new Pipeline([new TextVectorizer(), new LinearSVC()]).fit(["good film", "bad film"], ["yes", "no"]);
  write("strings.json", JSON.stringify(model));
  expect((await svm(["predict", "strings.json", "-"], '{"review": "so bad"}\n{"review": "good"}')).stdout).toBe(
    "prediction\nno\nyes\n",
  );
});

test("a time of day is a quantity", async () => {
  const file = fixturePath("reports/14-clock-time.csv");
  expect((await json("train", file, "--test", file)).test.accuracy).toBeGreaterThan(0.94);
});

test("several labels come from LIBSVM text or an array, and predictions are read back as labels", async () => {
  const spaced = fixturePath("reports/07-multilabel-spaces.svm");
  expect((await svm(["train", spaced])).stdout).toMatch(/multi-label.*Classes +1, 2, 3, 4, 5\n/s);
  const [text, X, y] = ["signs.svm", "X.npy", "signs.npy"].map((name) => fixturePath(`formats/${name}`));
  const { test: scores } = await json("train", text, "-C", "100", "--test", text, "-o", "m.json");
  expect(scores).toMatchObject({ rows: 30, microF1: 1, perLabel: [{ label: 0 }, { label: 1 }, { label: 2 }] });
  expect(await json("evaluate", "m.json", X, "--labels", y)).toEqual(scores);
  write("predicted.csv", (await svm(["predict", "m.json", text])).stdout);
  expect(read("predicted.csv")).toMatch(/^prediction\n"\[0,2\]"\n\[\]\n/);
  expect(await json("evaluate", "m.json", X, "--labels", "predicted.csv", "--target", "prediction")).toEqual(scores);
  expect((await svm(["evaluate", "m.json", text])).stdout).toMatch(/icro F1 +1\.000.*By label/s);
  expect(await json("tune", text, "--gamma", "0.5", "-C", "1,10")).toMatchObject({
    metric: "microF1",
    test: { rows: 6 },
  });
  for (const args of [
    ["plot", "m.json", text, "-o", "a.svg"],
    ["convert", "m.json", "--to", "libsvm", "-o", "a"],
  ])
    expect((await svm(args)).stderr).toMatch(/multi-label.*NOT_AVAILABLE/);
});

describe.skipIf(lacksSharedData)("on public data", () => {
  /** Every fifth line is a test row. */
  const split = (name) => {
    const lines = gunzipSync(readFileSync(sharedPath(`data/${name}.gz`)))
      .toString()
      .trimEnd()
      .split("\n");
    for (const part of ["train", "test"])
      write(part, lines.filter((_, k) => (k % 5 === 4) === (part === "test")).join("\n"));
    return ["train", "--test", "test"];
  };

  test("sms", async () => {
    expect((await json("train", ...split("sms.tsv"), "--target", "1")).test.accuracy).toBeGreaterThan(0.98);
  });

  test("sms with few words", async () => {
    const flags = ["--target", "1", "--analyzer", "words", "--penalty", "l1", "-o", "m.json"];
    expect((await json("train", ...split("sms.tsv"), ...flags)).test.accuracy).toBeGreaterThan(0.97);
    expect((await json("inspect", "m.json")).usedFeatures).toBeLessThan(400);
  });

  test("requests", async () => {
    expect((await json("train", ...split("requests.jsonl"), "--target", "intents")).test.microF1).toBeGreaterThan(0.84);
  });

  test("banking", async () => {
    const [train, held] = ["train", "test"].map((part) => sharedPath(`data/banking.${part}.csv.gz`));
    expect((await json("train", train, "--target", "category", "--test", held)).test.accuracy).toBeGreaterThan(0.9);
  });
});
