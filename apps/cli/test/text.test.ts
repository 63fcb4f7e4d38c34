import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { LinearSVC, Pipeline, TextVectorizer } from "@svm/core";
import { loadModel } from "@svm/core/predict";
import { describe, expect, test } from "vitest";
import { fixturePath, lacksSharedData, sharedPath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const TICKETS = fixturePath("reports/05-free-text.csv");

test("sentences are learned from by a linear model, which says so and lists its words", () => {
  const { stdout, stderr } = svm(["train", TICKETS, "--target", "team", "--test", TICKETS, "-o", "m.json"]);
  expect(stdout).toMatch(/Text +message.*Test accuracy +100\.00%/s);
  expect(stderr).toMatch(/text gives most of the features, so the model is linear/);
  expect(loadModel(read("m.json")).predict([{ message: "Refund me!", channel: "mail" }])).toEqual(["billing"]);
  expect(svm(["inspect", "m.json"]).stdout).toMatch(/billing +.*refund.*\n tech +.*crash/);
  const [header, first] = svm(["predict", "m.json", TICKETS, "--top", "5"]).stdout.split("\n");
  expect([header, first]).toEqual([
    "prediction,score1,prediction2,score2",
    expect.stringMatching(/^billing,[\d.]+,tech,-/),
  ]);
});

test("the flags for text reach the model, and --text overrules the guess", () => {
  const flags = ["--analyzer", "words", "--word-ngrams", "1-2", "--stop-words", "english", "--max-features", "30"];
  json("train", TICKETS, "--target", "team", "--text", "channel", ...flags, "-o", "m.json");
  const { featureNames } = loadModel(read("m.json"));
  expect(featureNames).toHaveLength(32);
  expect(featureNames).toEqual(expect.arrayContaining(["channel: chat", "message: refund"]));
  expect(featureNames).not.toContain("message: the");
  expect(svm(["train", TICKETS, "--target", "team", "--ignore", "message", ...flags]).stderr).toMatch(/NO_TEXT/);
});

test("a model of bare strings reads a file with one column of text", () => {
  const model = new Pipeline([new TextVectorizer(), new LinearSVC()]).fit(["good film", "bad film"], ["yes", "no"]);
  write("strings.json", JSON.stringify(model));
  expect(svm(["predict", "strings.json", "-"], '{"review": "so bad"}\n{"review": "good"}').stdout).toBe(
    "prediction\nno\nyes\n",
  );
});

test("a time of day is a quantity", () => {
  const file = fixturePath("reports/14-clock-time.csv");
  expect(json("train", file, "--test", file).test.accuracy).toBeGreaterThan(0.94);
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

  test("sms", () => {
    expect(json("train", ...split("sms.tsv"), "--target", "1", "--no-quotes").test.accuracy).toBeGreaterThan(0.98);
  });

  test("banking", () => {
    const [train, held] = ["train", "test"].map((part) => sharedPath(`data/banking.${part}.csv.gz`));
    expect(json("train", train, "--target", "category", "--test", held).test.accuracy).toBeGreaterThan(0.9);
  });
});
