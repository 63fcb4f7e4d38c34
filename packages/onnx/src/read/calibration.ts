// CalibratedClassifierCV, and any linear classifier in float64, is written as plain arithmetic between the estimator's
// scores and an ArgMax. That arithmetic is run here on a few made-up scores, which finds its sigmoids and shows that it
// does nothing else.

import { Random, sum } from "@svm/linalg";
import { logistic, type Sigmoid, votesWithConfidence } from "@svm/model/internal";
import { cannotRead, damaged } from "../file/errors.js";
import { DATA_TYPE } from "../file/messages.js";
import type { Estimator } from "./estimators.js";
import type { Node, Wiring } from "./node.js";
import { keepsNumbers } from "./scalers.js";

export const CALIBRATE_ONCE = 'Export CalibratedClassifierCV(estimator, method="sigmoid", ensemble=False)';

const ELEMENTWISE: Readonly<Record<string, (...values: number[]) => number>> = {
  Abs: Math.abs,
  Exp: Math.exp,
  Neg: (x) => -x,
  Not: (x) => Number(x === 0),
  Less: (x, y) => Number(x < y),
  Add: (x, y) => x + y,
  Sub: (x, y) => x - y,
  Mul: (x, y) => x * y,
  Div: (x, y) => x / y,
  Sum: (...values) => sum(values),
};

const PROBES = 8;
/** Of all the values of one run together. */
const MAX_VALUES = 2 ** 24;

/** `scores` is the estimator's output, and `ranked` the value whose largest entry is the label. `tail` leads from one to the other. */
export function readCalibration(
  wiring: Wiring,
  estimator: Estimator,
  tail: ReadonlySet<Node>,
  scores: string,
  ranked: string,
): Estimator {
  const { classes = [], machines, isLinear } = estimator;
  const nodes = wiring.nodes.filter((node) => tail.has(node));
  if (nodes.some(({ type }) => type === "ArgMin")) throw cannotRead("an isotonic calibration", CALIBRATE_ONCE);
  if (machines[0].sigmoid)
    throw cannotRead("a calibration of probabilities", `${CALIBRATE_ONCE}, without probability=True`);
  const isPair = classes.length === 2;
  // For an SVC inside a Pipeline, skl2onnx 1.20 hands the sigmoid −f where scikit-learn hands it f, and so swaps the two
  // classes. We keep to scikit-learn.
  const picking = isPair && !isLinear ? nodes.find(({ type }) => type === "ArrayFeatureExtractor") : undefined;
  const sign = picking && evaluate(wiring, nodes, scores, [1, -1]).get(picking.outputs[0])?.[0] === -1 ? -1 : 1;
  const random = new Random(1);
  const probes = Array.from({ length: PROBES }, (_, k) => {
    const f = Float64Array.from(machines, () => (random.integer(2001) - 1000.5) * (k < 2 ? 1e-3 : 4 ** (k - 9)));
    // The second probe turns every vote of the first, so that each class's score moves.
    if (k < 2) for (const at of f.keys()) f[at] = (k === 0 ? -1 : 1) * (0.5 + Math.abs(f[at]));
    // An SVMClassifier's decisions are positive for the first class of a pair.
    const given = isLinear
      ? isPair
        ? [-f[0], f[0]]
        : [...f]
      : isPair
        ? [sign * f[0], -sign * f[0]]
        : Array.from(f, (each) => -each);
    const own = isLinear || isPair ? [...f] : votesWithConfidence(f, classes.length);
    return { own, values: evaluate(wiring, nodes, scores, given) };
  });

  // A sigmoid is 1 / (1 + exp(−(slope·score + offset))).
  const exponents = [...tail].filter(({ type }) => type === "Exp").map(({ inputs }) => inputs[0]);
  const sigmoids = exponents.map((exponent, k): Sigmoid => {
    const points = probes
      .map(({ own, values }) => ({ x: own[k], z: -(values.get(exponent)?.[0] ?? NaN) }))
      .sort((a, b) => a.x - b.x);
    const [low] = points;
    const high = points[PROBES - 1];
    const slope = (high.z - low.z) / (high.x - low.x);
    return { slope, offset: low.z - slope * low.x };
  });
  const isCalibrated = sigmoids.length === probes[0].own.length;
  const agrees = probes.every(({ own, values }) => {
    const expected = isCalibrated ? probabilitiesOf(own, sigmoids) : isPair ? [-own[0], own[0]] : own;
    const found = values.get(ranked) ?? [];
    return found.length === expected.length && expected.every((value, k) => Math.abs(value - found[k]) < 1e-9);
  });
  if (!agrees || !(isCalibrated || isLinear))
    throw cannotRead(
      "arithmetic after its estimator that is not one sigmoid for each class",
      `${CALIBRATE_ONCE}, with decision_function_shape="ovr"`,
    );
  if (!isCalibrated) return estimator;
  if (!isLinear && !isPair) return { ...estimator, onnx: { byVotes: false, classSigmoids: sigmoids } };
  return {
    ...estimator,
    onnx: { byVotes: false },
    machines: machines.map((machine, k) => ({ ...machine, sigmoid: sigmoids[k] })),
  };
}

function probabilitiesOf(scores: readonly number[], sigmoids: readonly Sigmoid[]): number[] {
  const chances = sigmoids.map(({ slope, offset }, k) => logistic(slope * scores[k] + offset));
  const total = sum(chances);
  return chances.length === 1
    ? [1 - total, total]
    : chances.map((chance) => (total > 0 ? chance / total : 1 / chances.length));
}

/** Every value of the nodes, for one row. */
function evaluate(
  wiring: Wiring,
  nodes: readonly Node[],
  start: string,
  given: readonly number[],
): Map<string, readonly number[]> {
  const values = new Map([[start, given]]);
  let spent = 0;
  for (const node of nodes) {
    const inputs = node.inputs.map((name) => values.get(name) ?? wiring.numbersAt(name));
    spent += sum(inputs.slice(node.type === "ArrayFeatureExtractor" ? 1 : 0).map((input) => input?.length ?? 0));
    if (spent > MAX_VALUES || inputs.length === 0) throw damaged(`${node.title} has inputs of the wrong size`);
    const result = inputs.includes(undefined) ? undefined : apply(wiring, node, inputs as number[][]);
    if (!result) throw cannotRead(`${node.title} after its estimator`);
    values.set(node.outputs[0], result);
  }
  return values;
}

function apply(wiring: Wiring, node: Node, inputs: readonly number[][]): number[] | undefined {
  const [first, second] = inputs;
  if (keepsNumbers(node)) return first;
  if (node.type === "Cast" && node.attribute("to").i === DATA_TYPE.bool) return first.map((x) => Number(x !== 0));
  if (node.type === "ArrayFeatureExtractor") return second?.map((place) => first[place]);
  if (node.type === "Concat" && wiring.isAlongRows(node)) return inputs.flat();
  if (node.type === "ReduceSum" && wiring.isAlongRows(node)) return [sum(first)];
  if (!Object.hasOwn(ELEMENTWISE, node.type) || inputs.length > 2 ** 12) return undefined;
  const widest = inputs.reduce((most, input) => (input.length > most.length ? input : most));
  return widest.map((_, k) => ELEMENTWISE[node.type](...inputs.map((input) => input[input.length === 1 ? 0 : k])));
}
