// For the other @svm packages, which are released in step with this one. Not a public interface.

export type { Spelling } from "@svm/features";
export { wordOf } from "@svm/features/internal";
export { nameMatcher } from "@svm/linalg/internal";
export { formatGeneral } from "./formats/libsvm/general-format.js";
export { type Feature, type Features, featuresOf, spellingOf } from "./models/features.js";
export { withWorker } from "./parallel/lease.js";
export type { Search } from "./selection/executor.js";
export type { FitOutcome, SearchData, SearchTask } from "./selection/task.js";
