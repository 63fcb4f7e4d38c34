export { CsrMatrix, DenseMatrix, SvmError } from "@svm/linalg";
export { inferTask, type Spelling } from "@svm/table";
export {
  Nystroem,
  type NystroemOptions,
  RandomFourierFeatures,
  type RandomFourierFeaturesOptions,
} from "./approximations.js";
export type { Feature } from "./feature.js";
export { FeatureMap } from "./feature-map.js";
export type { RowFlag } from "./flags.js";
export type { Rows } from "./input.js";
export { loadStep } from "./load.js";
export { Normalizer } from "./normalizer.js";
export { MinMaxScaler, type MinMaxScalerOptions, StandardScaler } from "./scalers.js";
export { Scaling } from "./scaling.js";
export type { Step, Transformer, TransformerFitOptions } from "./step.js";
export { TableEncoder } from "./table/encoder.js";
export { TableEncoding } from "./table/encoding.js";
export type { TableEncoderOptions } from "./table/options.js";
export type { Contrast, TableColumn } from "./table-columns.js";
export { TextEncoding } from "./text/encoding.js";
export type { TextVectorizerOptions } from "./text/options.js";
export { TextVectorizer } from "./text/vectorizer.js";
export { UnitScaling } from "./unit-scaling.js";
