import { Classifier } from "./classifier.js";
import { OneClassModel } from "./one-class.js";
import { Regressor } from "./regressor.js";
import type { AnyState, RuntimeSource } from "./state.js";

/** Any fitted model. `kind` tells which. */
export type Model = Classifier | Regressor | OneClassModel;

export function createModel(state: AnyState, runtime: RuntimeSource): Model {
  switch (state.kind) {
    case "classifier":
      return new Classifier(state, runtime);
    case "regressor":
      return new Regressor(state, runtime);
    case "one-class":
      return new OneClassModel(state, runtime);
  }
}
