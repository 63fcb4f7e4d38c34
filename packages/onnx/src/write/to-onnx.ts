// The graph uses ONNX's ordinary operators in float64. Its SVM operators hold and add up float32, which a large C or
// unscaled data defeats, and they lack half of the kernels, thresholds, and our rules for ties and probabilities.

import { checkOptions, FUNCTION, oneOf, type Warning } from "@svm/linalg";
import type { AnyModel, ModelState } from "@svm/model";
import { checkModel } from "@svm/model/internal";
import { cannotWrite } from "../file/errors.js";
import { ML_DOMAIN } from "../file/messages.js";
import { encodeModel } from "../file/protobuf.js";
import type { SavedStep } from "../file/saved.js";
import { CHECKSUM_KEY, checksum, OUTLINE_KEY, type Outline } from "../file/saved.js";
import { writeDecisions } from "./decisions.js";
import { Graph } from "./graph.js";
import { checkKernel } from "./kernel.js";
import { writeOutputs } from "./outputs.js";
import { writeSteps } from "./steps.js";
import { coarseInput, inputWarning, leftOutWarnings } from "./warnings.js";

/** For `toOnnx`. */
export interface ToOnnxOptions {
  /** The type of the numbers that the graph takes and gives: "float32" or "float64". Unless given, float32 where that is fine enough. */
  readonly inputType?: "float32" | "float64";
  /** Called if float32 is too coarse for the model's input, or if a part of the model is left out. */
  readonly onWarning?: (warning: Warning) => void;
}

/** The bytes of an ONNX file that predicts as the model does, its scalers and table included. */
export function toOnnx(model: AnyModel, options: ToOnnxOptions = {}): Uint8Array<ArrayBuffer> {
  const rules = { inputType: oneOf("float32", "float64"), onWarning: FUNCTION };
  const { inputType: given, onWarning } = checkOptions("toOnnx", options, rules);
  const { state } = checkModel(model);
  checkKernel(state.kernel);
  const machines = Array.from(state.machines);
  const outline = outlineOf(state);
  const coarse = given === "float64" ? undefined : coarseInput(model, outline, machines);
  const inputType = given ?? (coarse ? "float64" : "float32");

  const builder = new Graph();
  const decisions = writeDecisions(builder, writeSteps(builder, outline, inputType), model, outline, machines);
  writeOutputs(builder, decisions, outline, machines, inputType);
  const graph = builder.finish();
  const text = JSON.stringify(outline);

  if (coarse) onWarning?.(inputWarning(coarse, inputType));
  for (const warning of leftOutWarnings(state, outline)) onWarning?.(warning);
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

function outlineOf(state: ModelState): Outline {
  const { kind, origin, columns, machines } = state;
  if (machines.length === 0) throw cannotWrite("its single class");
  if (columns === 0) throw cannotWrite("its width, which is not known");
  return {
    kind,
    classes: "classes" in state ? state.classes : undefined,
    threshold: kind === "classifier" ? state.threshold : undefined,
    positive: "positive" in state ? state.positive : undefined,
    byDecision: "byDecision" in state ? state.byDecision : undefined,
    floor: kind === "regressor" ? state.floor : undefined,
    libsvm: origin.type === "libsvm" ? origin.header : undefined,
    onnx: origin.type === "onnx" ? { byVotes: origin.byVotes, classSigmoids: origin.classSigmoids } : undefined,
    columns,
    zeroBased: state.zeroBased,
    // With no support vector, as in a regression whose tube holds every row, the decisions are constants.
    kernel: machines.fields.support.length > 0 ? state.kernel : { type: "linear" },
    steps: state.steps.map((step) => step.toJSON() as SavedStep),
    isLinear: state.form === "linear",
    vectorCount: state.supportIndices.length,
  };
}
