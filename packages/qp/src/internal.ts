// For @svm/core, which is released in step with this package. Not a public interface.
export type { BoxPoint } from "./box/descent.js";
export { solveBox } from "./box/solve.js";
export type { LazyTerm } from "./smo/block.js";
