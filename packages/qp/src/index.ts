export { SvmError } from "@svm/linalg";
export type { BoxProblem, QuadraticTerm } from "./box-problem.js";
export { checkOptimality, type Optimality } from "./optimality.js";
export { type SmoOptions, type SmoProgress, type SmoResult, type SmoStatus, solveSMO } from "./smo/solve.js";
