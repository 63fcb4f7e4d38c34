export { SvmError } from "@svm/linalg";
export type { QpProgress } from "./active-set/budget.js";
export type { QpProblem } from "./active-set/problem.js";
export { type QpOptions, type QpResult, type QpStatus, solveQP } from "./active-set/solve.js";
export type { QpMultipliers } from "./active-set/verify.js";
export { type SmoOptions, type SmoResult, solveSMO } from "./box/solve-smo.js";
export type { BoxProblem, QuadraticTerm } from "./box-problem.js";
export type { SmoProgress, SmoStatus } from "./descent.js";
export { checkOptimality, type Optimality } from "./optimality.js";
