export type { RowFlag } from "@svm/features";
export { CsrMatrix, DenseMatrix, SvmError } from "@svm/linalg";
export type { ContributionOptions, Contributions } from "./contributions/contributions.js";
export { type FromLibsvmOptions, fromLibsvmModel } from "./formats/libsvm/from-libsvm.js";
export { formatGeneral } from "./formats/libsvm/general-format.js";
export { toLibsvmModel } from "./formats/libsvm/to-libsvm.js";
export { type LoadOptions, loadModel } from "./formats/load.js";
export { type SaveOptions, toBytes, toJson } from "./formats/save.js";
export type { CheckOptions } from "./models/check-rows.js";
export { Classifier } from "./models/classifier.js";
export type { KktState, RowExplanation } from "./models/explain.js";
export { type Features, featuresOf, spellingOf } from "./models/features.js";
export { type AsyncPredictOptions, withDecisions } from "./models/fitted-model.js";
export type { AnyModel, Model } from "./models/model.js";
export { MultiLabelModel } from "./models/multi-label.js";
export { OneClassModel } from "./models/one-class.js";
export { predictWithScores, type ScoredPredictions } from "./models/predict-with-scores.js";
export { Regressor } from "./models/regressor.js";
export { supportCount } from "./models/support-count.js";
export type { RankedLabel } from "./models/top-labels.js";
export { withStep } from "./models/with-step.js";
export { type ReduceOptions, reduceModel } from "./reduction/reduce-model.js";
export type { BackendOption } from "./runtime/backends.js";
export type { KernelFunction } from "./state/custom-kernel.js";
export type { IntervalOptions, PredictionInterval } from "./state/intervals.js";
export { type Machine, Machines } from "./state/machine.js";
export type { Profile } from "./state/profile.js";
export type { Report, StopReason } from "./state/report.js";
export type { Settings, TrainingSettings } from "./state/settings.js";
export type {
  KernelState,
  LibsvmHeader,
  LinearState,
  ModelState,
  Origin,
  PrecomputedState,
  SvmType,
} from "./state/state.js";
export type { Sureness } from "./state/sure.js";
export type { Threshold } from "./state/threshold.js";
