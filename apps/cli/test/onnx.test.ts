import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ANSWERS, skl2onnxFile } from "../../../packages/onnx/test/models.js";
import { PIPELINES, pipelineFile } from "../../../packages/onnx/test/pipelines.js";
import { fixturePath } from "../../../test-support/data.js";
import { scratchFolder } from "./run.js";

const { cwd, svm, json, write } = scratchFolder();
const lines = (header, rows) => `${[header, ...rows].join("\n")}\n`;

test("a table's model predicts the same as ONNX, and a warning names the flag that float32 needs", async () => {
  const rows = Array.from({ length: 30 }, (_, k) => `${1e8 + ((7 * k) % 30) / 2},${"abc"[k % 3]},${k % 3 ? "x" : "y"}`);
  write("table.csv", lines("stamp,kind,class", rows));
  await json("train", "table.csv", "--probability", "-o", "table.json");
  const { stderr } = await svm(["convert", "table.json", "--to", "onnx", "-o", "table.onnx.gz"]);
  expect(stderr).toMatch(/"stamp".*takes\s+float64/s);
  const [ours, converted] = await Promise.all(
    ["table.json", "table.onnx.gz"].map(async (name) => (await svm(["predict", name, "table.csv"])).stdout),
  );
  expect([converted, converted.split("\n").length]).toEqual([ours, 32]);
});

test.each(["svc-probabilities", "linear-svc-strings"])("skl2onnx's %s is a model like any other", async (name) => {
  const { predictions } = ANSWERS.files[name];
  write("model.onnx", skl2onnxFile(name));
  write(
    "rows.csv",
    lines(
      "a,b,c,y",
      ANSWERS.probes.map((row, k) => [...row, predictions[k]].join()),
    ),
  );
  expect((await json("evaluate", "model.onnx", "rows.csv", "--target", "y")).accuracy).toBe(1);
  expect((await svm(["inspect", "-"], skl2onnxFile(name))).stdout).toMatch(/an ONNX file, with 3 features/);
});

const evaluateCase = (model, data) =>
  svm([
    "evaluate",
    fixturePath(`defaults/${model}.onnx`),
    fixturePath(`defaults/${data}.csv`),
    "--target",
    "label",
    "--json",
  ]);

test("says that a model with no names takes the columns by position", async () => {
  const { stderr } = await evaluateCase("13-onnx-column-order", "13-onnx-column-order");
  expect(stderr).toMatch(/by\s+position.*"visits",\s+"income",\s+"age"/s);
});

test.each([
  ["24-onnx-pipelines", "24-onnx-pipelines", false],
  ["24-onnx-pipelines", "13-onnx-column-order", false],
  ["24-onnx-pipelines.imputer", "24-onnx-pipelines", true],
])("%s has scikit-learn's accuracy on %s", async (model, data, isByPosition) => {
  const { stdout, stderr } = await evaluateCase(model, data);
  expect(JSON.parse(stdout).accuracy).toBeCloseTo(0.8833, 4);
  expect(stderr.includes("position")).toBe(isByPosition);
});

test.each(["calibrated-four", "codes", "remainder", "matrix-imputer"])(
  "the pipeline %s takes a CSV file",
  async (name) => {
    const { predictions, columns = Object.keys(PIPELINES.probes[0]).reverse() } = PIPELINES.files[name];
    const rows = PIPELINES.probes.map((row, k) => [predictions[k], ...columns.map((column) => row[column])].join());
    write("pipeline.onnx", pipelineFile(name));
    write("frame.csv", lines(["y", ...columns].join(), rows));
    const report = ["--importance", "--report", "report.html"];
    expect((await json("evaluate", "pipeline.onnx", "frame.csv", "--target", "y", ...report)).accuracy).toBe(1);
  },
);

test("a file with more columns than a model with no names is refused", async () => {
  write("pipeline.onnx", pipelineFile("matrix-imputer"));
  write("wide.csv", lines("id,a,b,c", ["1,70,50,2", "2,,50,1"]));
  expect((await svm(["predict", "pipeline.onnx", "wide.csv"])).stderr).toMatch(/4 columns.*takes 3.*--ignore/s);
  expect((await svm(["predict", "pipeline.onnx", "wide.csv", "--ignore", "id"])).stdout).toMatch(
    /^prediction\n(yes\n|no\n){2}$/,
  );
});

test("a model with no names takes a file with no header, and LIBSVM text", async () => {
  const model = fixturePath("defaults/24-onnx-pipelines.imputer.onnx");
  write("bare.csv", "38,36,0\n72,52,0\n");
  write("bare.svm", "0 1:38 2:36\n0 1:72 2:52\n");
  const [csv, text] = await Promise.all(["bare.csv", "bare.svm"].map((name) => svm(["predict", model, name])));
  expect([csv.stderr, text.stdout]).toEqual(["", csv.stdout]);
  expect(csv.stdout).toMatch(/^prediction\n(yes\n|no\n){2}$/);
});

test("a model that cannot be written leaves no file", async () => {
  write(
    "dates.csv",
    lines(
      "day,class",
      [1, 2, 3, 7, 8, 9].map((day) => `2024-01-0${day},${day > 5}`),
    ),
  );
  expect((await svm(["train", "dates.csv", "-o", "named.onnx"])).stderr).toMatch(/holds JSON.*convert --to onnx/s);
  const { status, stderr } = await svm(["convert", "named.onnx", "--to", "onnx", "-o", "dates.onnx"]);
  expect([status, existsSync(join(cwd, "dates.onnx"))]).toEqual([1, false]);
  expect(stderr).toMatch(/date column "day".*--ignore day/s);
});
