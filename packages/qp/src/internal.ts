// For the other @svm packages, which are released in step with this one. Not a public interface.
export * from "./backends/backend.js";
export { plainSmo } from "./backends/plain.js";
export * from "./backends/resident.js";
export { batchBytes, stateBytes, wasmSmo } from "./backends/wasm.js";
export { workspaces } from "./backends/workspaces.js";
export { type BoxResult, solveBox } from "./box/solve.js";
export type { CheckedBoxProblem } from "./box-problem.js";
export type { BoxPoint } from "./descent.js";
export { awaited, runSteps, type SolverMatrix, type Steps } from "./matrix.js";
export { openEngine, type SmoEngine, type SmoPlan, stateShapeOf } from "./smo/engine.js";
