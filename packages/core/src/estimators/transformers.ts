import { MinMaxScaler, Nystroem, RandomFourierFeatures, StandardScaler, TableEncoder } from "@svm/features";

/** Every transformer, by its `name`. */
export const TRANSFORMERS = { TableEncoder, StandardScaler, MinMaxScaler, Nystroem, RandomFourierFeatures };
