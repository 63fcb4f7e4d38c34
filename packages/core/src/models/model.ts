import { Classifier } from "./classifier.js";
import { OneClassModel } from "./one-class.js";
import { Regressor } from "./regressor.js";
import type { AnyState, PoolSource } from "./state.js";

/** Any fitted model. `kind` tells which. */
export type Model = Classifier | Regressor | OneClassModel;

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
