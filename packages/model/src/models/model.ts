import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import type { Label } from "@svm/metrics";
import type { ModelState } from "../state/state.js";
import { Classifier } from "./classifier.js";
import { MultiLabelModel } from "./multi-label.js";
import { OneClassModel } from "./one-class.js";
import { Regressor } from "./regressor.js";

/** A fitted model with one prediction for each row. `kind` tells which. */
export type Model<Input extends Rows = Rows> = Classifier<Label, Input> | Regressor<Input> | OneClassModel<Input>;

/** That, or a model with several labels for each row. */
export type AnyModel = Model | MultiLabelModel;

/** The model of a state of one kind, or the union of them for a state of any. */
export type ModelOf<State extends ModelState> = Extract<AnyModel, { kind: State["kind"] }>;

export function createModel<State extends ModelState>(state: State, runtime: RuntimeSource): ModelOf<State>;
export function createModel(state: ModelState, runtime: RuntimeSource): AnyModel {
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
