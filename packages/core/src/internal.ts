// For the other @svm packages, which are released in step with this one. Not a public interface.

export { withWorker } from "./parallel/lease.js";
export type { Search } from "./selection/executor.js";
export type { FitOutcome, SearchData, SearchTask } from "./selection/task.js";
