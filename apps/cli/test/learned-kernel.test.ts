// What the command gives with no flag, on tables that an RBF kernel on standardised columns gets wrong.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { loadModel } from "@svm/core";
import { parseCsv } from "@svm/data";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { svm, json, read, write } = scratchFolder();
const withTest = (name, extension = "csv") =>
  [`${name}.${extension}`, "--test", `${name}.new.${extension}`].map((part) =>
    part.startsWith("--") ? part : fixturePath(`defaults/${part}`),
  );

test("an irrelevant text does not make the model linear", async () => {
  const { test: scores, encoding, linear } = await json("tune", ...withTest("06-notes-column"));
  expect(scores.accuracy).toBeGreaterThan(0.9);
  expect(linear.score).toBeLessThan(0.7);
  expect(encoding.weights.note).toBeLessThan(encoding.weights.m1);
});

test("irrelevant numbers do not drown a vector", async () => {
  expect((await json("train", ...withTest("07-vector-and-numbers"))).test.accuracy).toBeGreaterThan(0.9);
});

test("a larger amount never makes a risky invoice look safe", async () => {
  const files = withTest("32-skewed-amounts", "csv.gz");
  const { test: scores } = await json("tune", ...files, "--target", "Written Off", "-o", "invoices.json");
  expect(scores.rocAuc).toBeGreaterThanOrEqual(0.85);
  const model = loadModel(read("invoices.json"));
  const { rows } = parseCsv(gunzipSync(readFileSync(files[2])));
  const predicted = model.predict(rows);
  const risky = rows.filter((_, row) => predicted[row] === "Yes");
  expect(risky.length).toBeGreaterThan(10);
  for (const Amount of [150_000, 250_000, 1e7]) {
    const larger = risky.map((row) => ({ ...row, Amount: Math.max(Amount, row.Amount) }));
    expect(new Set(model.predict(larger))).toEqual(new Set(["Yes"]));
  }
});

test("daily sales keep their weekly shape and their trend", async () => {
  const { test: scores } = await json("tune", ...withTest("33-daily-sales"), "--target", "sales");
  expect(scores.rmse).toBeLessThan(12);
});

test("tune and inspect list the columns by weight, and the model can be drawn and reduced", async () => {
  const random = new Random(2);
  const lines = Array.from({ length: 300 }, () => {
    const [noise, amount] = [random.normal(), Math.exp(8 + 2 * random.normal())];
    return `${noise.toFixed(3)},${amount.toFixed(2)},${amount > 500 && amount < 9000 ? "middle" : "end"}\n`;
  });
  write("amounts.csv", `noise,amount,label\n${lines.join("")}`);
  const { stdout } = await svm(["tune", "amounts.csv", "--metric", "accuracy", "-o", "m.json"]);
  expect(stdout).toMatch(
    /at each kernel's best.*laplacian.*Linear model +accuracy 0\.[4-7].*Weights +amount [\d.]+%, noise/s,
  );
  expect((await svm(["inspect", "m.json"])).stdout).toMatch(/by their weight.*\n +amount +[\d.]+%\n +noise +[\d.]+%/);

  await json("train", "amounts.csv", "-o", "m.json");
  expect((await svm(["plot", "m.json", "amounts.csv", "-o", "m.svg"])).status).toBe(0);
  expect(read("m.svg")).toContain("amount (spaced by rank)");
  expect((await svm(["reduce", "m.json", "amounts.csv", "--vectors", "30", "-o", "small.json"])).status).toBe(0);
  expect((await json("evaluate", "small.json", "amounts.csv")).accuracy).toBeGreaterThan(0.95);
});

test("a budget must be a time, and one that is spent still gives a model and says so", async () => {
  const files = withTest("06-notes-column");
  for (const budget of ["0", "-1", "inf"]) expect((await svm(["tune", ...files, `--budget=${budget}`])).status).toBe(2);
  expect((await svm(["tune", ...files, "--budget", "0.001"])).stdout).toMatch(
    /ran out of time.*--budget.*Test accuracy/s,
  );
});
