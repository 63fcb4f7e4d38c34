export { CsrMatrix, DenseMatrix, SvmError } from "@svm/linalg";
export { decisionFunction } from "./decision-function.js";
export {
  type CoordinateDescentOptions,
  fitCoordinateDescent,
  fitPerceptron,
  fitSGD,
  type PerceptronOptions,
  type SgdOptions,
} from "./fit.js";
export { type HingeOptions, hingeObjective, hingeSubgradient } from "./hinge.js";
export type { Hyperplane } from "./input.js";
export type { LossName } from "./losses.js";
export type { PerceptronProgress, PerceptronSolution } from "./perceptron.js";
export type { InterceptMode, LinearProgress, LinearSolution } from "./problem.js";
