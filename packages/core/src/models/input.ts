// A model takes the same rows as a pipeline step, and checks them in the same way.

export type { Rows } from "@svm/features";
export { toFittedWidth, toTrainingMatrix } from "@svm/features/internal";
