export { SvmError } from "@svm/linalg";
export { type ChosenThreshold, chooseThreshold, type ThresholdOptions } from "./choose-threshold.js";
export {
  accuracy,
  balancedAccuracy,
  type ClassReport,
  type ConfusionMatrix,
  classificationReport,
  confusionMatrix,
  macroF1,
  rocAuc,
} from "./classification.js";
export type { LabelSet } from "./label-sets.js";
export type { Label } from "./labels.js";
export { type MultiLabelReport, microF1, multiLabelReport } from "./multi-label.js";
export { brierScore, logLoss } from "./probability.js";
export {
  averagePrecision,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  rocCurve,
} from "./ranking.js";
export { meanAbsoluteError, meanSquaredError, r2Score } from "./regression.js";
