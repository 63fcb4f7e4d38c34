import { InferenceSession, Tensor } from "onnxruntime-node";
import { expect, test } from "vitest";
import { fromOnnx, toOnnx } from "../../packages/onnx/src/index.js";
import { ANSWERS, CASES, outputsOf, skl2onnxFile } from "../../packages/onnx/test/models.js";
import { PIPELINES, pipelineFile } from "../../packages/onnx/test/pipelines.js";
import { expectClose } from "../../test-support/checks.js";

async function run(bytes, rows) {
  const session = await InferenceSession.create(bytes, { intraOpNumThreads: 1 });
  const feeds = session.inputMetadata.map(({ name, type, shape }) => {
    const cells = name === "X" ? rows.flat() : rows.map((row) => row[name] ?? NaN);
    return [name, new Tensor(type, cells, [rows.length, shape[1]])];
  });
  const outputs = await session.run(Object.fromEntries(feeds));
  const valuesOf = ({ type, data }) => Array.from(data, { string: String, bool: Boolean }[type] ?? Number);
  // A table with a column called label gives label_.
  return Object.fromEntries(session.outputNames.map((name) => [name.replace(/_$/, ""), valuesOf(outputs[name])]));
}

test.each(Object.entries(CASES))("onnxruntime agrees on %s", async (_, [make, rows, options]) => {
  const model = make();
  const [bytes, expected] = [toOnnx(model, options), outputsOf(model, rows)];
  const found = await run(bytes, rows);
  expect(Object.keys(found)).toEqual(Object.keys(expected));
  const { label, ...scores } = expected;
  expect(found.label).toEqual(label);
  for (const [name, values] of Object.entries(scores)) expectClose(found[name], values, 1e-4, 1);
  expect((await run(bytes, rows.slice(0, 1))).label?.[0]).toEqual(label?.[0]);
  expect(Object.values(await run(bytes, [])).flat()).toEqual([]);
});

test.each(["svc-probabilities", "linear-svc-strings", "one-class", "svr"])("we agree with it on %s", async (name) => {
  const { label, variable, probabilities, scores } = await run(skl2onnxFile(name), ANSWERS.probes);
  const ours = outputsOf(fromOnnx(skl2onnxFile(name)), ANSWERS.probes);
  expect(ours.label).toEqual(label);
  expectClose(ours.prediction ?? ours.probabilities ?? ours.scores, variable ?? probabilities ?? scores, 1e-4, 1);
});

test.each(["calibrated-four", "nested", "codes"])(
  "the imported pipeline %s runs as it is written again",
  async (name) => {
    const model = fromOnnx(pipelineFile(name));
    const spelled = { Unit_Price____: "Unit Price ($)", _2nd_size: "2nd-size" };
    const cellOf = (cell, type) => (type === "category" ? String(cell ?? "") : cell);
    const rows = PIPELINES.probes.map((row) =>
      Object.fromEntries(model.table.map(({ name, type }) => [name, cellOf(row[spelled[name] ?? name], type)])),
    );
    const { label, prediction, probabilities } = await run(toOnnx(model), rows);
    const expected = PIPELINES.files[name];
    if (label) expect(label).toEqual(expected.predictions);
    else expectClose(prediction, expected.predictions, 1e-4, 1);
    expectClose(probabilities ?? [], expected.probabilities ?? [], 1e-4, 1);
  },
);
