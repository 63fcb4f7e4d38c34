import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "@svm/core";
import { formatLibsvm, toyData } from "@svm/data";
import { beforeAll, expect, test } from "vitest";
import { splitSafetensors } from "../../../test-support/safetensors.js";
import { scratchFolder } from "./run.js";

const { cwd, svm, json, read, write } = scratchFolder();
const bytesOf = (name) => readFileSync(join(cwd, name));
const { X, y } = toyData("moons", { size: 300, noise: 0.3 });

beforeAll(async () => {
  write("moons.svm", formatLibsvm(X, y));
  await json("train", "moons.svm", "-o", "model.safetensors");
});

test("a model named .safetensors is bytes, which are read whatever their name", async () => {
  const bytes = bytesOf("model.safetensors");
  expect(splitSafetensors(bytes).header).toHaveProperty(["machines.dualCoef"]);
  const predicted = loadModel(bytes).predict(X);
  expect((await svm(["libsvm", "predict", "moons.svm", "-", "out"], bytes)).status).toBe(0);
  expect(read("out").trim().split("\n").map(Number)).toEqual(predicted);
  expect(
    (await svm(["convert", "model.safetensors", "--to", "safetensors", "--float32", "-o", "small.gz"])).status,
  ).toBe(0);
  expect((await json("evaluate", "small.gz", "moons.svm")).accuracy).toBe(loadModel(bytes).score(X, y));
  write("cut.safetensors", bytes.subarray(0, -1));
  expect((await svm(["inspect", "cut.safetensors"])).stderr).toMatch(/cut\.safetensors: .*cut off.*INVALID_MODEL/);
});

test("reduce writes a small model, and inspect shows its agreement", async () => {
  const flags = ["--vectors", "8", "--iterations", "100", "-o", "reduced.json"];
  const { supportVectors, vectors, report } = await json("reduce", "model.safetensors", "moons.svm", ...flags);
  expect([supportVectors, vectors]).toEqual([loadModel(bytesOf("model.safetensors")).supportIndices.length, 8]);
  expect(loadModel(read("reduced.json")).report).toEqual(report);
  expect((await svm(["inspect", "reduced.json"])).stdout).toMatch(
    /Support vectors +8\n[\s\S]*Agreement +(9\d|100)\.\d\d% with/,
  );
});

test.each([
  [["reduce", "model.safetensors", "moons.svm", "--vectors", "0"], /vectors must be/],
  [["convert", "model.safetensors", "--to", "libsvm", "--compact"], /--to json and --to safetensors/],
])("%j is refused", async (args, pattern) => {
  const { status, stderr } = await svm([...args, "-o", "none"]);
  expect([status, existsSync(join(cwd, "none"))]).toEqual([2, false]);
  expect(stderr).toMatch(pattern);
});
