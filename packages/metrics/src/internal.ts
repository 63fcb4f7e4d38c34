// For the other @svm packages, which are released in step with this one. Not a public interface.

export { type ClassBaselines, classBaselines, type RegressionBaselines, regressionBaselines } from "./baselines.js";
export { THRESHOLD_RULES } from "./choose-threshold.js";
export { type Counts, scoresOf } from "./classification.js";
export { checkLabelSets, rarestLabels } from "./label-sets.js";
export { checkLabels, checkPositive, codesOf, compareLabels, encodeLabels, isLabel, toTargets } from "./labels.js";
export { countLabels, multiLabelBaselines } from "./multi-label.js";
export { classesIn, defaultPositive, LABEL } from "./positive-class.js";
export { type Cutoff, cutoffsOf } from "./ranking.js";
export { checkScorable } from "./scorable.js";
