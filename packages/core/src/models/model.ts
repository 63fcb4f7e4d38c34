import { type ClassifierState, KernelClassifier } from "./classifier.js";
import type { PoolSource } from "./state.js";

/** Any fitted model. `kind` tells which. */
export type Model = KernelClassifier;

export type AnyState = ClassifierState;

export function createModel(state: AnyState, pool: PoolSource): Model {
  return new KernelClassifier(state, pool);
}
