// The graph uses ONNX's ordinary operators in float64. Its SVM operators hold and add up float32, which a large C or
// unscaled data defeats, and they lack half of the kernels, thresholds, and our rules for ties and probabilities.

import type { AnyModel } from "@svm/core";
import { checkOptions, describe, FUNCTION, isRecord, oneOf, SvmError, type Warning } from "@svm/linalg";
import { cannotWrite } from "../file/errors.js";
import { ML_DOMAIN } from "../file/messages.js";
import { encodeModel } from "../file/protobuf.js";
import { CHECKSUM_KEY, checksum, OUTLINE_KEY, type Outline, type SavedMachine } from "../file/saved.js";
import { writeDecisions } from "./decisions.js";
import { Graph } from "./graph.js";
import { checkKernel } from "./kernel.js";
import { writeOutputs } from "./outputs.js";
import { writeSteps } from "./steps.js";
import { float32Warnings, leftOutWarnings } from "./warnings.js";

/** For `toOnnx`. */
export interface ToOnnxOptions {
  /** The type of the numbers that the graph takes and gives: "float32" (the default) or "float64". */
  readonly inputType?: "float32" | "float64";
  /** Called if float32 is too coarse for the model's input, or a part of the model is left out. */
  readonly onWarning?: (warning: Warning) => void;
}

interface Saved extends Omit<Outline, "isLinear"> {
  readonly linear: object | null;
  readonly supportVectors: { readonly rows: number };
  readonly machines: readonly SavedMachine[];
}

/** The bytes of an ONNX file that predicts as the model does, its scalers and table included. */
export function toOnnx(model: AnyModel, options: ToOnnxOptions = {}): Uint8Array<ArrayBuffer> {
  const rules = { inputType: oneOf("float32", "float64"), onWarning: FUNCTION };
  const { inputType = "float32", onWarning } = checkOptions("toOnnx", options, rules);
  if (!isRecord(model) || typeof model.toJSON !== "function" || !isRecord(model.kernel))
    throw new SvmError("INVALID_MODEL", `toOnnx takes a model, as fit or loadModel returns, got ${describe(model)}.`);
  checkKernel(model.kernel);
  const saved = model.toJSON() as unknown as Saved;
  const { machines } = saved;
  const outline = outlineOf(saved);

  const builder = new Graph();
  const decisions = writeDecisions(builder, writeSteps(builder, outline, inputType), model, outline, machines);
  writeOutputs(builder, decisions, outline, machines, inputType);
  const [graph, text] = [builder.finish(), JSON.stringify(outline)];

  const coarse = inputType === "float32" ? float32Warnings(model, outline, machines) : [];
  for (const warning of [...coarse, ...leftOutWarnings("intervals" in saved, outline)]) onWarning?.(warning);
  return encodeModel({
    irVersion: 7,
    producerName: "@svm/onnx",
    graph,
    opsetImport: [
      { domain: "", version: 13 },
      { domain: ML_DOMAIN, version: 2 },
    ],
    metadataProps: [
      { key: OUTLINE_KEY, value: text },
      { key: CHECKSUM_KEY, value: checksum(graph, text) },
    ],
  });
}

function outlineOf({ kind, classes, threshold, libsvm, onnx, columns, zeroBased, steps, ...saved }: Saved): Outline {
  if (saved.machines.length === 0) throw cannotWrite("its single class");
  if (columns === 0) throw cannotWrite("its width, which is not known");
  // With no support vector, as in a regression whose tube holds every row, the decisions are constants.
  const kernel = saved.machines.some(({ support }) => support.length > 0)
    ? saved.kernel
    : ({ type: "linear" } as const);
  return {
    kind,
    classes,
    threshold,
    libsvm,
    onnx,
    columns,
    zeroBased,
    kernel,
    steps,
    isLinear: saved.linear !== null,
    vectorCount: saved.supportVectors.rows,
  };
}
