import {
  MinMaxScaler,
  Normalizer,
  Nystroem,
  RandomFourierFeatures,
  StandardScaler,
  TableEncoder,
  TextVectorizer,
} from "@svm/features";

/** Every transformer, by its `name`. */
export const TRANSFORMERS = {
  TableEncoder,
  TextVectorizer,
  StandardScaler,
  MinMaxScaler,
  Normalizer,
  Nystroem,
  RandomFourierFeatures,
};
