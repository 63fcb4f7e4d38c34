// For the other @svm packages, which are released in step with this one. Not a public interface.

export { nameMatcher } from "@svm/linalg/internal";
export { formatGeneral } from "./formats/libsvm/general-format.js";
export { withWorker } from "./parallel/lease.js";
export { type Feature, type Features, featuresOf, spellingOf } from "./preprocessing/features.js";
export { wordOf } from "./preprocessing/table/cells.js";
export type { Spelling } from "./preprocessing/table/columns.js";
export type { Search } from "./selection/executor.js";
export type { FitOutcome, SearchData, SearchTask } from "./selection/task.js";
