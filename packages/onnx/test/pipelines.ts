// scikit-learn's pipelines as skl2onnx wrote them, with scikit-learn's own answers.

import { readFileSync } from "node:fs";
import { fixturePath } from "../../../test-support/data.js";

const fixture = (name) => readFileSync(fixturePath(`onnx/pipelines/${name}`));

export const PIPELINES = JSON.parse(fixture("answers.json").toString());

export const pipelineFile = (name) => fixture(`${name}.onnx`);

/** Objects with the DataFrame's own names, or arrays for a pipeline that was fitted on a matrix. */
export function probesFor(name) {
  const { columns } = PIPELINES.files[name];
  return columns ? PIPELINES.probes.map((row) => columns.map((column) => row[column] ?? NaN)) : PIPELINES.probes;
}
