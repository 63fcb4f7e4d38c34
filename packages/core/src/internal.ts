// For the other @svm packages, which are released in step with this one. Not a public interface.

export { withWorker } from "./runtime/with-worker.js";
export type { Search } from "./selection/executor.js";
export type { FitOutcome, SearchData, SearchTask, TaskCall } from "./selection/task.js";
