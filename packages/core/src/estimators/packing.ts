// Models and rows as they cross between threads, where classes are lost.

import { loadStep } from "@svm/features";
import { isPlain, toDocuments, toTableRows } from "@svm/features/internal";
import { isList, toMatrix } from "@svm/linalg";
import { internalsOf } from "../models/fitted-model.js";
import { type Rows, toTrainingMatrix } from "../models/input.js";
import { createModel, type Model } from "../models/model.js";
import type { AnyState, RuntimeSource } from "../models/state.js";
import type { Recipe } from "./recipe.js";

/** Unlike the saved form it keeps its typed arrays, which are quick to send. */
export type PackedModel = Omit<AnyState, "steps"> & { readonly steps: readonly object[] };

export function packModel(model: Model, name?: string): PackedModel {
  const { state } = internalsOf<AnyState>(model, name);
  return { ...state, steps: state.steps.map((step) => step.toJSON()) };
}

export function unpackModel(packed: PackedModel, runtime: RuntimeSource): Model {
  const steps = packed.steps.map(loadStep);
  return createModel(withMatrices({ ...(packed as unknown as AnyState), steps }), runtime);
}

function withMatrices<State extends AnyState>(state: State): State {
  const intervals = state.kind === "regressor" ? state.intervals : undefined;
  return {
    ...state,
    ...("supportVectors" in state && { supportVectors: toMatrix(state.supportVectors) }),
    ...(intervals?.difficulty && { intervals: { ...intervals, difficulty: withMatrices(intervals.difficulty) } }),
  };
}

/** Checked rows, as one matrix, strings or objects of plain values, without a framework's proxies and methods. */
export function packRows(recipe: Recipe, X: Rows): Rows {
  if (recipe[0].name === "TextVectorizer") return [...toDocuments(X)];
  if (recipe[0].name !== "TableEncoder") return toTrainingMatrix(X);
  const isSendable = (cell: unknown): boolean =>
    cell === null || cell === undefined || isPlain(cell) || cell instanceof Date;
  const sendable = (cell: unknown): unknown => (isSendable(cell) ? cell : {});
  const packCell = (cell: unknown): unknown => (isList(cell) ? Array.from(cell, sendable) : sendable(cell));
  return toTableRows(X).map((row) =>
    Object.values(row).every(isSendable)
      ? { ...row }
      : Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, packCell(cell)])),
  );
}
