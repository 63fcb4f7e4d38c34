// For the other @svm packages, which are released in step with this one. Not a public interface.

export { decideOwnPairs, prepareInput } from "./decisions/decisions.js";
export { decideAmongTraining } from "./decisions/gpu-decisions.js";
export { linearWeights } from "./decisions/linear.js";
export { type TrainingFit, trainingFits } from "./decisions/training-fit.js";
export { parseJson, readClasses } from "./formats/load.js";
export type { Answer } from "./models/classifier.js";
export { checkModel, FittedModel, withReadyDecisions, withState } from "./models/fitted-model.js";
export { createModel } from "./models/model.js";
export { BOUNDARY_ROUNDING } from "./models/one-class.js";
export { unflaggedScores } from "./models/predict-with-scores.js";
export {
  mergePair,
  pairAt,
  pairCount,
  rowsByClass,
  votesWithConfidence,
} from "./multiclass/pairs.js";
export { positiveClass, restCount, restTargets } from "./multiclass/rest.js";
export { logistic, type Sigmoid } from "./probability/sigmoid.js";
export { nativeBackend } from "./runtime/backends.js";
export { type DeviceHandle, GPU } from "./runtime/gpu.js";
export { availableThreads, canShareWork, nodeParentPort } from "./runtime/host.js";
export { type LoopMessage, MAX_THREADS, WorkerPool } from "./runtime/pool.js";
export { RUNTIME_RULES, type RuntimeOptions, runtimeSource, runtimeWith } from "./runtime/runtime.js";
export { pause, SIGNAL } from "./runtime/signal.js";
export type { Thread } from "./runtime/threads.js";
export { callKernel, denseRows, type ModelKernel } from "./state/custom-kernel.js";
export { DEFAULT_COVERAGE, groupOf } from "./state/intervals.js";
export { NO_COEFFICIENTS, type Primal } from "./state/machine.js";
export { profileOf } from "./state/profile.js";
export { combineReports, IMPORTED_REPORT, withoutFigures, withWarnings } from "./state/report.js";
export type { Sample } from "./state/sample.js";
export {
  type Fit,
  type Labelled,
  type MachineSample,
  type SparseCoefficients,
  sampleOf,
  spread,
} from "./state/sample.js";
export { FORMAT, VERSION } from "./state/saved-form.js";
export {
  type ClassifierState,
  checkHasRows,
  checkIsFitted,
  checkOneLabel,
  type DecisionState,
  FITTED,
  type LinearObjective,
  type ModelKind,
  oneMachine,
} from "./state/state.js";
