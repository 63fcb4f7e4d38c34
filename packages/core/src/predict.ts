// The entry for apps that only run a model. It brings no solver.

export { SvmError } from "@svm/linalg";
export { loadModel, type MultiLabelModel, predictWithScores, type RowFlag } from "@svm/model";
