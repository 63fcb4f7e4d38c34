// For @svm/core, which is released in step with this package. Not a public interface.
export type * from "./backends/backend.js";
export { plainLinear } from "./backends/plain.js";
export { wasmLinear } from "./backends/wasm.js";
export { descendCoordinates } from "./coordinate-descent.js";
export { Design } from "./design.js";
export { type InterceptOptions, interceptMode, SGD_DEFAULTS, SGD_RULES, sgdCost } from "./fit.js";
export { l1Bounds, l1Dual, solveL1 } from "./l1.js";
export { l1Violation } from "./lasso.js";
export { lossOf } from "./losses.js";
export { perceptronEpochs, trainPerceptron } from "./perceptron.js";
export * from "./problem.js";
export type { StoredRows } from "./rows.js";
export { descendStochastically } from "./sgd.js";
export { initialSgdState, SgdLearner, type SgdSettings, type SgdState } from "./sgd-learner.js";
export { solveL2 } from "./solve.js";
