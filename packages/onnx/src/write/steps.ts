import { remedy } from "@svm/linalg";
import { cannotWrite } from "../file/errors.js";
import type { Outline, SavedStep, ScalingStep } from "../file/saved.js";
import { checkSize, type Graph, type Value } from "./graph.js";
import { type InputType, writeTable } from "./table.js";

const STEP_NAMES = { text: "TextVectorizer", nystroem: "Nystroem", fourier: "RandomFourierFeatures" };

/** From the graph's inputs to the rows that the kernel sees. */
export function writeSteps(graph: Graph, { steps, columns }: Outline, type: InputType): Value {
  const [first] = steps;
  if (first?.type === "table")
    return steps.slice(1).reduce((X, step) => writeStep(graph, X, step), writeTable(graph, first, type));
  const X = graph.cast(graph.input("X", type, first && "width" in first ? first.width : columns), "float64");
  return steps.reduce((rows, step) => writeStep(graph, rows, step), X);
}

function writeStep(graph: Graph, X: Value, step: SavedStep): Value {
  if (step.type === "scaling") return writeScaling(graph, X, step);
  if (step.type === "unit") {
    const length = graph.op("Sqrt", [graph.sum(graph.op("Mul", [X, X]), 1)]);
    return graph.op("Div", [X, graph.op("Max", [length, 2 ** -1022])]);
  }
  const advice = step.type === "text" ? "Turn the text into numbers before the model" : "Fit the kernel itself";
  throw cannotWrite(`its ${STEP_NAMES[step.type as keyof typeof STEP_NAMES]} step`, remedy(advice));
}

function writeScaling(graph: Graph, X: Value, { width, columns, centres, spreads }: ScalingStep): Value {
  checkSize("scaler", 2, width);
  // A column that is not listed becomes 0.
  const [offsets, divisors] = [new Float64Array(width), new Float64Array(width).fill(Infinity)];
  for (const [k, column] of columns.entries()) [offsets[column], divisors[column]] = [centres[k], spreads[k]];
  return graph.op("Div", [graph.op("Sub", [X, graph.vector(offsets)]), graph.vector(divisors)]);
}
