// Imported on demand, so that ONNX's code is fetched only for a download.

import type { AnyModel } from "@svm/core";
import { toOnnx } from "@svm/onnx";

export interface OnnxFile {
  readonly file: Blob;
  /** What the file takes, which whoever runs it must know. */
  readonly note: string;
}

export function onnxFile(model: AnyModel): OnnxFile {
  let isCoarse = false;
  const bytes = toOnnx(model, {
    onWarning({ code }): void {
      isCoarse ||= code === "FLOAT64_INPUT";
    },
  });
  const numbers = isCoarse ? "float64, since float32 is too coarse for this data" : "float32";
  const inputs = model.table
    ? "an input for each column, by its name. Categories are strings, and numbers are"
    : "one input, X, whose rows are";
  return { file: new Blob([bytes]), note: `The ONNX file has ${inputs} ${numbers}.` };
}
