export type { Feature, Rows, Spelling } from "@svm/features";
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
export type { Warning } from "@svm/linalg";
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
export {
  accuracy,
  averagePrecision,
  balancedAccuracy,
  brierScore,
  type ChosenThreshold,
  type ClassReport,
  type ConfusionMatrix,
  chooseThreshold,
  classificationReport,
  confusionMatrix,
  type Label,
  type LabelSet,
  logLoss,
  type MultiLabelReport,
  macroF1,
  meanAbsoluteError,
  meanSquaredError,
  microF1,
  multiLabelReport,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RocCurve,
  r2Score,
  rocAuc,
  rocCurve,
  type ThresholdOptions,
} from "@svm/metrics";
export type { KernelState, LinearState, Machine, Machines, ModelState, Origin, PrecomputedState } from "@svm/model";
export {
  type AnyModel,
  type AsyncPredictOptions,
  type BackendOption,
  type CheckOptions,
  type Classifier,
  type ContributionOptions,
  type Contributions,
  type Features,
  type FromLibsvmOptions,
  featuresOf,
  formatGeneral,
  fromLibsvmModel,
  type IntervalOptions,
  type KernelFunction,
  type KktState,
  type LibsvmHeader,
  type LoadOptions,
  loadModel,
  type Model,
  type MultiLabelModel,
  type OneClassModel,
  type PredictionInterval,
  predictWithScores,
  type RankedLabel,
  type ReduceOptions,
  type Regressor,
  type Report,
  type RowExplanation,
  type RowFlag,
  reduceModel,
  type SaveOptions,
  type ScoredPredictions,
  type Settings,
  type StopReason,
  type Sureness,
  type SvmType,
  spellingOf,
  supportCount,
  type Threshold,
  type TrainingSettings,
  toBytes,
  toJson,
  toLibsvmModel,
  withDecisions,
  withStep,
} from "@svm/model";
export { defaultTarget } from "@svm/table";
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
export type { Fold } from "./folds/listed.js";
export type { Certificate } from "./formulations/assess.js";
export { resumeStream, type SgdStream } from "./linear/stream.js";
export { type RefitOptions, refit } from "./refit/refit.js";
export type { Gpu } from "./runtime/gpu.js";
export { type CrossValidation, crossValidate } from "./selection/cross-validate.js";
export type { Executor } from "./selection/executor.js";
export type { Grid } from "./selection/grid.js";
export { type GridSearchResult, gridSearch } from "./selection/grid-search.js";
export type { SearchOptions, SearchProgress } from "./selection/plan.js";
export type { Metric } from "./selection/scoring.js";
export { type Split, type SplitOptions, trainTestSplit } from "./selection/split.js";
export type { ClassWeight } from "./training/class-weights.js";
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
export type { Note } from "./workflow/notes.js";
export type { LabelledRows, Table, TrainingProgress, TrainOptions, Tuning, TuningOptions } from "./workflow/options.js";
export { planTraining, type TrainingPlan } from "./workflow/plan.js";
export { findPositive, matchClass, needsTextLabels } from "./workflow/target.js";
export { type TrainedModel, trainModel } from "./workflow/train-model.js";
export { type WeightShare, weightShares } from "./workflow/weight-shares.js";
