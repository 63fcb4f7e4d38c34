// For @svm/core, which is released in step with this package. Not a public interface.

export { isOutside, rangeFlag, scaleFlags, slackAfter, textFlags } from "./flags.js";
export { toFittedWidth, toTrainingMatrix } from "./input.js";
export { readSteps } from "./load.js";
export { offsetWarnings, scaleWarnings, spreadWarnings } from "./scale-warnings.js";
export { Step } from "./step.js";
export { checkTableRows } from "./table/check-rows.js";
export { widthOf } from "./table/encoding.js";
export { TableLearner } from "./table/learner.js";
export type { EncodingChoices } from "./table/options.js";
export { Z_LIMIT } from "./table/ranks.js";
export { type Targets, type Units, unitsOf, withoutMissingTargets } from "./table/target.js";
export { findMarker } from "./table/warnings.js";
export { type TextState, toDocuments } from "./text/encoding.js";
export { wordsByTerm } from "./words.js";
