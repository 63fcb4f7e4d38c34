import { Nystroem, RandomFourierFeatures } from "./approximations.js";
import { MinMaxScaler, StandardScaler } from "./scalers.js";
import { TableEncoder } from "./table/encoder.js";

/** Every transformer, by its `name`. */
export const TRANSFORMERS = { TableEncoder, StandardScaler, MinMaxScaler, Nystroem, RandomFourierFeatures };
