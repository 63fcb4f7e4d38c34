// For @svm/core, which is released in step with this package. Not a public interface.
export { toFittedWidth, toTrainingMatrix } from "./input.js";
export { readSteps } from "./load.js";
export { offsetWarnings, scaleWarnings, spreadWarnings } from "./scale-warnings.js";
export { Step } from "./step.js";
export { cellsByName, isPlain, isWordList, toTableRows, wordOf } from "./table/cells.js";
export { widthOf } from "./table/encoding.js";
export { holdsDates, measureColumn } from "./table/measure-column.js";
export { isProse } from "./table/prose.js";
export { type Targets, type Units, unitsOf, withoutMissingTargets } from "./table/target.js";
export { isVector } from "./table/vectors.js";
export { toDocuments } from "./text/encoding.js";
