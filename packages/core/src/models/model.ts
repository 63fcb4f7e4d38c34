import { Classifier } from "./classifier.js";
import { MultiLabelModel } from "./multi-label.js";
import { OneClassModel } from "./one-class.js";
import { Regressor } from "./regressor.js";
import type { AnyState, RuntimeSource } from "./state.js";

/** A fitted model with one prediction for each row. `kind` tells which. */
export type Model = Classifier | Regressor | OneClassModel;

/** That, or a model with several labels for each row. */
export type AnyModel = Model | MultiLabelModel;

/** Steps, workers and searches pass a model on without predicting, so they carry a multi-label one as a `Model` too. */
export function createModel(state: AnyState, runtime: RuntimeSource): Model {
  return createAnyModel(state, runtime) as Model;
}

function createAnyModel(state: AnyState, runtime: RuntimeSource): AnyModel {
  switch (state.kind) {
    case "classifier":
      return new Classifier(state, runtime);
    case "regressor":
      return new Regressor(state, runtime);
    case "multi-label":
      return new MultiLabelModel(state, runtime);
    case "one-class":
      return new OneClassModel(state, runtime);
  }
}
