import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWERS, skl2onnxFile } from "../../../packages/onnx/test/models.js";
import { scratchFolder } from "./run.js";

const { cwd, svm, json, write } = scratchFolder();
const lines = (header, rows) => `${[header, ...rows].join("\n")}\n`;

test("a table's model predicts the same as ONNX, and a warning names the flag that float32 needs", () => {
  const rows = Array.from({ length: 30 }, (_, k) => `${1e8 + ((7 * k) % 30) / 2},${"abc"[k % 3]},${k % 3 ? "x" : "y"}`);
  write("table.csv", lines("stamp,kind,class", rows));
  json("train", "table.csv", "--probability", "-o", "table.json");
  const { stderr } = svm(["convert", "table.json", "--to", "onnx", "-o", "table.onnx.gz"]);
  expect(stderr).toMatch(/"stamp".*--input-type float64/s);
  const [ours, converted] = ["table.json", "table.onnx.gz"].map((name) => svm(["predict", name, "table.csv"]).stdout);
  expect([converted, converted.split("\n").length]).toEqual([ours, 32]);
});

test.each(["svc-probabilities", "linear-svc-strings"])("skl2onnx's %s is a model like any other", (name) => {
  const { predictions } = ANSWERS.files[name];
  write("model.onnx", skl2onnxFile(name));
  write(
    "rows.csv",
    lines(
      "a,b,c,y",
      ANSWERS.probes.map((row, k) => [...row, predictions[k]].join()),
    ),
  );
  expect(json("evaluate", "model.onnx", "rows.csv", "--target", "y").accuracy).toBe(1);
  expect(svm(["inspect", "-"], skl2onnxFile(name)).stdout).toMatch(/an ONNX file, with 3 features/);
});

test("a model that cannot be written leaves no file", () => {
  write(
    "dates.csv",
    lines(
      "day,class",
      [1, 2, 3, 7, 8, 9].map((day) => `2024-01-0${day},${day > 5}`),
    ),
  );
  expect(svm(["train", "dates.csv", "-o", "named.onnx"]).stderr).toMatch(/holds JSON.*convert --to onnx/s);
  const { status, stderr } = svm(["convert", "named.onnx", "--to", "onnx", "-o", "dates.onnx"]);
  expect([status, existsSync(join(cwd, "dates.onnx"))]).toEqual([1, false]);
  expect(stderr).toMatch(/date column "day".*--ignore day/s);
});
