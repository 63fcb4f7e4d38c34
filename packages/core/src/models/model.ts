import type { ClassifierState } from "./bare-classifier.js";
import { Classifier } from "./classifier.js";
import { OneClassModel, type OneClassState } from "./one-class.js";
import { Regressor, type RegressorState } from "./regressor.js";
import type { PoolSource } from "./state.js";

/** Any fitted model. `kind` tells which. */
export type Model = Classifier | Regressor | OneClassModel;

export type AnyState = ClassifierState | RegressorState | OneClassState;

export function createModel(state: AnyState, pool: PoolSource): Model {
  switch (state.kind) {
    case "classifier":
      return new Classifier(state, pool);
    case "regressor":
      return new Regressor(state, pool);
    case "one-class":
      return new OneClassModel(state, pool);
  }
}
