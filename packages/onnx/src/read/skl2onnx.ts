// A graph as skl2onnx writes it: input → scalers → one estimator → outputs. It is read backwards from the first output,
// so that any operator which would change a prediction is met, and is either understood or refused.

import { describe } from "@svm/linalg";
import { cannotRead, damaged } from "../file/errors.js";
import { DATA_TYPE, type GraphProto } from "../file/messages.js";
import type { Parts } from "./assemble.js";
import { type Estimator, READERS, readAffineRegressor } from "./estimators.js";
import { type Node, Wiring } from "./node.js";
import { keepsNumbers, stepsOf, traceScalers } from "./scalers.js";

/** What skl2onnx uses to arrange scores for its other outputs. */
const ARRANGING = new Set(
  "Abs Add ArrayFeatureExtractor Cast Concat Div Identity Less Mul Neg Reshape Sign Slice Sum ZipMap".split(" "),
);

export function readSkl2onnx(graph: GraphProto): Parts {
  const wiring = new Wiring(graph);
  const estimators = wiring.nodes.filter(({ type }) => Object.hasOwn(READERS, type));
  if (estimators.length > 1)
    throw cannotRead(`${estimators.length} estimators (${estimators[0].type}), as an ensemble or a calibration does`);
  const { node, vectors, machines, ...rest } = traceEstimator(wiring, graph.output?.[0]?.name ?? "");
  const { input, changes } = traceScalers(wiring, node.inputs[0] ?? "");
  const columns = vectors.cols;
  const declared = graph.input?.find(({ name }) => name === input);
  if (!declared) throw damaged("its estimator does not take the graph's input");
  const width = declared.type?.tensorType?.shape?.dim?.[1]?.dimValue || columns;
  if (width !== columns) throw damaged(`its input has ${width} columns, and its estimator ${columns}`);
  const reached = new Set(node.outputs);
  for (const later of wiring.nodes) {
    if (!later.inputs.some((name) => reached.has(name))) continue;
    if (!ARRANGING.has(later.type)) throw cannotRead(`${later.title} after its estimator`);
    for (const name of later.outputs) reached.add(name);
  }
  return { outline: { ...rest, columns, zeroBased: null, steps: stepsOf(changes, columns) }, vectors, machines };
}

function traceEstimator(wiring: Wiring, output: string): Estimator & { readonly node: Node } {
  const passed: Node[] = [];
  let [value, node] = [output, wiring.sourceOf(output)];
  while (node && ["Identity", "Cast", "Reshape", "Sign"].includes(node.type)) {
    passed.push(node);
    value = node.inputs[0] ?? "";
    node = wiring.sourceOf(value);
  }
  if (!node) throw damaged("nothing computes its output");
  const product = node.type === "Add" ? wiring.sourceOf(node.inputs[0]) : undefined;
  const estimator =
    product?.type === "MatMul" ? readAffineRegressor(wiring, product, node) : readEstimator(node, value);
  // A one-class model is a regression whose sign is the label.
  const sign = estimator.kind === "regressor" ? passed.findLastIndex(({ type }) => type === "Sign") : -1;
  const keeps = (each: Node, place: number): boolean => {
    const isLabel = estimator.kind !== "regressor" || place < sign;
    const isCastOfLabel =
      isLabel && typeof estimator.classes?.[0] !== "string" && each.attribute("to").i === DATA_TYPE.int64;
    return place === sign || each.type === "Reshape" || keepsNumbers(each) || isCastOfLabel;
  };
  const changing = passed.find((each, place) => !keeps(each, place));
  if (changing) throw cannotRead(`${changing.title} after its estimator`);
  return { ...estimator, kind: sign < 0 ? estimator.kind : "one-class", node: product ?? node };
}

function readEstimator(node: Node, value: string): Estimator {
  if (!Object.hasOwn(READERS, node.type)) throw cannotRead(node.title);
  if (node.outputs[0] !== value) throw cannotRead("scores in place of labels as its first output");
  const { s: transform = "NONE" } = node.attribute("post_transform");
  if (transform !== "NONE") throw cannotRead(`a ${node.type} with the post_transform ${describe(transform)}`);
  return READERS[node.type](node);
}
