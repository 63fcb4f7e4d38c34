export type { Feature, Spelling } from "@svm/features";
export {
  inferTask,
  MinMaxScaler,
  type MinMaxScalerOptions,
  Normalizer,
  Nystroem,
  type NystroemOptions,
  RandomFourierFeatures,
  type RandomFourierFeaturesOptions,
  StandardScaler,
  type TableColumn,
  TableEncoder,
  type TableEncoderOptions,
  TextVectorizer,
  type TextVectorizerOptions,
} from "@svm/features";
export type { KernelSpec } from "@svm/kernels";
export {
  CsrMatrix,
  DenseMatrix,
  type Diagnostic,
  formatMessage,
  type Matrix,
  type MatrixLike,
  type Remedy,
  SvmError,
  type SvmErrorCode,
} from "@svm/linalg";
export { certify } from "./certify.js";
export type { EstimatorName } from "./estimators/build.js";
export { NuSVC, type NuSVCOptions, SVC, type SVCOptions } from "./estimators/classifiers.js";
export type { Estimator } from "./estimators/estimator.js";
export { LinearSVC, type LinearSVCOptions, LinearSVR, type LinearSVROptions } from "./estimators/linear.js";
export { MultiLabel } from "./estimators/multi-label.js";
export { OneClassSVM, type OneClassSVMOptions } from "./estimators/one-class.js";
export type { AsyncFitOptions } from "./estimators/options.js";
export { Perceptron, type PerceptronOptions } from "./estimators/perceptron.js";
export { Pipeline } from "./estimators/pipeline.js";
export { NuSVR, type NuSVROptions, SVR, type SVROptions } from "./estimators/regressors.js";
export { SGDClassifier, type SGDClassifierOptions, type StreamOptions } from "./estimators/sgd.js";
export type { ClassWeight } from "./estimators/weights.js";
export { type FromLibsvmOptions, fromLibsvmModel } from "./formats/libsvm/from-libsvm.js";
export { formatGeneral } from "./formats/libsvm/general-format.js";
export { toLibsvmModel } from "./formats/libsvm/to-libsvm.js";
export { type LoadOptions, loadModel } from "./formats/load-threaded.js";
export { type SaveOptions, toBytes, toJson } from "./formats/save.js";
export type { Certificate } from "./formulations/assess.js";
export { resumeStream, type SgdStream } from "./linear/stream.js";
export { type ChosenThreshold, chooseThreshold, type ThresholdOptions } from "./metrics/choose-threshold.js";
export {
  accuracy,
  balancedAccuracy,
  type ClassReport,
  type ConfusionMatrix,
  classificationReport,
  confusionMatrix,
  macroF1,
  rocAuc,
} from "./metrics/classification.js";
export { type MultiLabelReport, microF1, multiLabelReport } from "./metrics/multi-label.js";
export { brierScore, logLoss } from "./metrics/probability.js";
export {
  averagePrecision,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  rocCurve,
} from "./metrics/ranking.js";
export { meanAbsoluteError, meanSquaredError, r2Score } from "./metrics/regression.js";
export type { Classifier } from "./models/classifier.js";
export type { ContributionOptions, Contributions } from "./models/contributions.js";
export type { KernelFunction } from "./models/custom-kernel.js";
export type { KktState, RowExplanation } from "./models/explain.js";
export { type Features, featuresOf, spellingOf } from "./models/features.js";
export type { Rows } from "./models/input.js";
export type { IntervalOptions, PredictionInterval } from "./models/intervals.js";
export type { AnyModel, Model } from "./models/model.js";
export type { MultiLabelModel } from "./models/multi-label.js";
export type { OneClassModel } from "./models/one-class.js";
export { type AsyncPredictOptions, withDecisions } from "./models/predict-async.js";
export { predictWithScores, type ScoredPredictions } from "./models/predict-with-scores.js";
export type { Regressor } from "./models/regressor.js";
export type { Report, StopReason, Warning } from "./models/report.js";
export type { LibsvmHeader, SvmType } from "./models/state.js";
export { supportCount } from "./models/support-count.js";
export type { Threshold } from "./models/threshold.js";
export type { RankedLabel } from "./models/top-labels.js";
export { withStep } from "./models/with-step.js";
export type { LabelSet } from "./multiclass/label-sets.js";
export type { Label } from "./multiclass/labels.js";
export { type ReduceOptions, reduceModel } from "./reduction/reduce-model.js";
export type { BackendOption } from "./runtime/backends.js";
export type { Gpu } from "./runtime/gpu.js";
export { type CrossValidation, crossValidate } from "./selection/cross-validate.js";
export type { Executor } from "./selection/executor.js";
export type { Grid } from "./selection/grid.js";
export { type GridSearchResult, gridSearch } from "./selection/grid-search.js";
export type { Fold } from "./selection/listed-folds.js";
export type { SearchOptions, SearchProgress } from "./selection/plan.js";
export type { Metric } from "./selection/scoring.js";
export { type Split, type SplitOptions, trainTestSplit } from "./selection/split.js";
export type { FitOptions, KernelEstimatorOptions } from "./training/options.js";
export type { Progress } from "./training/progress.js";
export { type ClassScores, type Evaluation, evaluateModel, type RegressionScores } from "./workflow/evaluate.js";
export type { MultiLabelEvaluation, MultiLabelScores } from "./workflow/evaluate-labels.js";
export {
  type Importance,
  type ImportanceOptions,
  importanceMetric,
  permutationImportance,
} from "./workflow/importance.js";
export { toLabelSets } from "./workflow/label-lists.js";
export type { LabelledRows, Table, TrainingProgress, TrainOptions, Tuning, TuningOptions } from "./workflow/options.js";
export { planTraining, type TrainingPlan } from "./workflow/plan.js";
export { defaultTarget, findPositive, matchClass, needsTextLabels } from "./workflow/target.js";
export { type TrainedModel, trainModel } from "./workflow/train-model.js";
