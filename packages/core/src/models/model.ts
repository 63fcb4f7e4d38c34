import { type ClassifierState, KernelClassifier } from "./classifier.js";
import { OneClassModel, type OneClassState } from "./one-class.js";
import { KernelRegressor, type RegressorState } from "./regressor.js";
import type { PoolSource } from "./state.js";

/** Any fitted model. `kind` tells which. */
export type Model = KernelClassifier | KernelRegressor | OneClassModel;

export type AnyState = ClassifierState | RegressorState | OneClassState;

export function createModel(state: AnyState, pool: PoolSource): Model {
  switch (state.kind) {
    case "classifier":
      return new KernelClassifier(state, pool);
    case "regressor":
      return new KernelRegressor(state, pool);
    case "one-class":
      return new OneClassModel(state, pool);
  }
}
