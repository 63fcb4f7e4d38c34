// For @svm/core, which is released in step with this package. Not a public interface.

export { toFittedWidth, toTrainingMatrix } from "./input.js";
export { readSteps } from "./load.js";
export { offsetWarnings, scaleWarnings, spreadWarnings } from "./scale-warnings.js";
export { Step } from "./step.js";
export { widthOf } from "./table/encoding.js";
export { TableLearner } from "./table/learner.js";
export type { EncodingChoices } from "./table/options.js";
export { Z_LIMIT } from "./table/ranks.js";
export { type Targets, type Units, unitsOf, withoutMissingTargets } from "./table/target.js";
export { type UnknownTexts, unknownTexts } from "./table/unknown-texts.js";
export { findMarker } from "./table/warnings.js";
export { toDocuments } from "./text/encoding.js";
