import { type ArraysOf, bufferWorkspace } from "@svm/linalg/internal";
import { type BatchLayout, type BatchShape, PROBLEM_WORDS, type Workspaces } from "./backend.js";
import { stateLayout, writeHeader } from "./state.js";

export function batchLayout({ precision, problems, variables, values }: BatchShape): BatchLayout {
  const vector = ["f64", variables] as const;
  return {
    header: ["i32", 32],
    problems: ["i32", PROBLEM_WORDS * problems],
    steps: ["i32", problems],
    costs: vector,
    start: vector,
    x: vector,
    products: vector,
    values: [precision, values],
  };
}

/** As for a state: the shape, then the byte offset of each array. */
export function writeBatchHeader(arrays: ArraysOf<BatchLayout>, shape: BatchShape): void {
  const offsets = Object.values(arrays).map(({ byteOffset }) => byteOffset);
  const { precision, problems, variables, largest, values } = shape;
  arrays.header.set([+(precision === "f64"), problems, variables, largest, values, ...offsets.slice(1)]);
}

export const workspaces: Workspaces = {
  state(shape, alignedStart) {
    const { arrays: state, release } = bufferWorkspace(stateLayout(shape), alignedStart);
    writeHeader(state, shape);
    return { state, release };
  },
  batch(shape, alignedStart) {
    const workspace = bufferWorkspace(batchLayout(shape), alignedStart);
    writeBatchHeader(workspace.arrays, shape);
    return workspace;
  },
};
