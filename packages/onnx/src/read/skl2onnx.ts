// A graph as skl2onnx writes it: inputs → preprocessing → one estimator → outputs. It is read backwards from the first
// output, so that any operator which would change a prediction is met, and is either understood or refused.

import { DenseMatrix, describe, range, sum } from "@svm/linalg";
import { cannotRead, damaged } from "../file/errors.js";
import { DATA_TYPE, type GraphProto, type ValueInfoProto } from "../file/messages.js";
import type { SavedStep } from "../file/saved.js";
import type { Parts } from "./assemble.js";
import { CALIBRATE_ONCE, readCalibration } from "./calibration.js";
import { checkClasses, type Estimator, READERS, readAffine } from "./estimators.js";
import { type Node, Wiring } from "./node.js";
import { traceTerms, widthOf } from "./preprocessing.js";
import { keepsNumbers, otherWidth, stepsOf, traceScalers } from "./scalers.js";
import { type Table, tableOf } from "./table.js";

/** What skl2onnx uses to arrange scores for its other outputs. */
const ARRANGING = new Set(
  "Abs Add ArrayFeatureExtractor Cast Concat Div Identity Less Mul Neg Reshape Sign Slice Sum ZipMap".split(" "),
);

/** With the node that takes its features. */
type Traced = Estimator & { readonly node: Node };

export function readSkl2onnx(graph: GraphProto): Parts {
  const wiring = new Wiring(graph);
  const { node, vectors, machines, ...rest } = traceEstimator(wiring, graph.output?.[0]?.name ?? "");
  const { input, changes } = traceScalers(wiring, node.inputs[0] ?? "");
  const columns = vectors.cols;
  const inputs = graph.input?.filter(({ name }) => !wiring.constants.has(name)) ?? [];
  const table = readTable(wiring, inputs, input, columns);
  const order = table?.order ?? Array.from(range(columns));
  const scalings = stepsOf(table?.shift ? [table.shift, ...changes] : changes, order);
  const steps: SavedStep[] = table ? [table.step, ...scalings] : scalings;
  const { data } = vectors;
  const ordered = data.map((_, at) => data[at - (at % columns) + order[at % columns]]);
  return {
    outline: { ...rest, columns, zeroBased: null, steps },
    vectors: new DenseMatrix(vectors.rows, columns, ordered),
    machines,
  };
}

/** Nothing, if `value` is the graph's one matrix as it came in. */
function readTable(
  wiring: Wiring,
  inputs: readonly ValueInfoProto[],
  value: string,
  columns: number,
): Table | undefined {
  const widths = inputs.map((input) => widthOf(input) ?? (inputs.length === 1 ? columns : 1));
  // A DataFrame has an input for each column. The name of a lone input is as a rule "X" or the like, and no column's.
  const isNamed = inputs.length > 1 && widths.every((width) => width === 1);
  if (inputs.length === 1 && inputs[0].name === value) {
    if (widths[0] !== columns) throw damaged(`its input has ${widths[0]} columns, and its estimator ${columns}`);
    return undefined;
  }
  const terms = traceTerms(wiring, inputs, widths, value, columns);
  if (terms.length !== columns) throw otherWidth(terms.length, columns);
  const names = isNamed ? inputs.map(({ name = "" }) => name) : Array.from(range(sum(widths)), (k) => `column${k + 1}`);
  return tableOf(terms, names, !isNamed);
}

function traceEstimator(wiring: Wiring, output: string): Traced {
  const passed: Node[] = [];
  let value = output;
  let node = wiring.sourceOf(output);
  while (node && ["Identity", "Cast", "Reshape", "Sign"].includes(node.type)) {
    passed.push(node);
    value = node.inputs[0] ?? "";
    node = wiring.sourceOf(value);
  }
  if (!node) throw damaged("nothing computes its output");
  const choice = node.type === "ArrayFeatureExtractor" ? wiring.sourceOf(node.inputs[1]) : undefined;
  const estimator = choice?.type === "ArgMax" ? traceChoice(wiring, node, choice) : readLast(wiring, node, value);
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
  return { ...estimator, kind: sign < 0 ? estimator.kind : "one-class" };
}

/** An estimator that gives the prediction itself. */
function readLast(wiring: Wiring, node: Node, value: string): Traced {
  const product = productIn(wiring, node);
  if (!product && !Object.hasOwn(READERS, node.type)) throw cannotRead(node.title);
  if (node.outputs[0] !== value) throw cannotRead("scores in place of labels as its first output");
  const estimator = product ? readAffine(wiring, product, node) : readOperator(node);
  const reached = new Set(node.outputs);
  for (const later of wiring.nodes) {
    if (!later.inputs.some((name) => reached.has(name))) continue;
    if (!ARRANGING.has(later.type)) throw cannotRead(`${later.title} after its estimator`);
    for (const name of later.outputs) reached.add(name);
  }
  return { ...estimator, node: product ?? node };
}

/** A classifier whose label is picked from a list, by the largest of some scores. */
function traceChoice(wiring: Wiring, picking: Node, choice: Node): Traced {
  const isEstimator = (node: Node): boolean => Object.hasOwn(READERS, node.type) || !!productIn(wiring, node);
  const ranked = choice.inputs[0] ?? "";
  const tail = wiring.ancestorsOf(ranked, isEstimator);
  const estimators = [...tail].filter(isEstimator);
  if (estimators.length > 1)
    throw cannotRead(
      `an ensemble of ${estimators.length} estimators`,
      `For probabilities, e${CALIBRATE_ONCE.slice(1)}. For several classes, export the SVC itself`,
    );
  const [node] = estimators;
  const strings = wiring.constants.get(picking.inputs[0])?.stringData;
  if (!node || !wiring.isAlongRows(choice) || choice.attribute("select_last_index").i) throw cannotRead(choice.title);
  const classes = checkClasses(strings, strings ? [] : wiring.numbersAt(picking.inputs[0]));
  const product = productIn(wiring, node);
  const estimator = product ? readAffine(wiring, product, node, classes) : readOperator(node);
  if (estimator.classes?.length !== classes.length) throw damaged("its estimator has other classes than its labels");
  // A float32 LogisticRegression says so in its post_transform. This is the same in float64.
  const beside = wiring.nodes.find(({ type }) => type === "Sigmoid" || type === "Softmax");
  if (beside) throw cannotRead(`${beside.title} after its estimator`);
  tail.delete(node);
  const calibrated = readCalibration(wiring, { ...estimator, classes }, tail, node.outputs[product ? 0 : 1], ranked);
  return { ...calibrated, node: product ?? node };
}

function productIn(wiring: Wiring, node: Node): Node | undefined {
  const source = node.type === "Add" ? wiring.sourceOf(node.inputs[0]) : undefined;
  return source?.type === "MatMul" ? source : undefined;
}

function readOperator(node: Node): Estimator {
  const { s: transform = "NONE" } = node.attribute("post_transform");
  if (transform !== "NONE") throw cannotRead(`a ${node.type} with the post_transform ${describe(transform)}`);
  return READERS[node.type](node);
}
