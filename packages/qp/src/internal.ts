// For @svm/core, which is released in step with this package. Not a public interface.
export { type BoxPoint, defaultIterations } from "./box/descent.js";
export { type BoxPlan, type BoxResult, solveBox } from "./box/solve.js";
