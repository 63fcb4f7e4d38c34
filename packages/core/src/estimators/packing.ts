// Models and rows as they cross between threads, where classes are lost.

import type { Rows } from "@svm/features";
import { loadStep } from "@svm/features";
import { toDocuments, toTrainingMatrix } from "@svm/features/internal";
import type { RuntimeSource } from "@svm/kernels/internal";
import { isList, toMatrix } from "@svm/linalg";
import type { AnyModel, ModelState } from "@svm/model";
import { Machines } from "@svm/model";
import { createModel } from "@svm/model/internal";
import { isPlain, toTableRows } from "@svm/table/internal";
import type { Recipe } from "./recipe.js";

/** Unlike the saved form it keeps its typed arrays, which are quick to send. */
export type PackedModel = Omit<ModelState, "steps"> & { readonly steps: readonly object[] };

export function packModel({ state }: AnyModel): PackedModel {
  return { ...state, steps: state.steps.map((step) => step.toJSON()) };
}

export function unpackModel(packed: PackedModel, runtime: RuntimeSource): AnyModel {
  const steps = packed.steps.map(loadStep);
  return createModel(withClasses({ ...(packed as unknown as ModelState), steps }), runtime);
}

function withClasses<State extends ModelState>(state: State): State {
  const intervals = state.kind === "regressor" ? state.intervals : undefined;
  return {
    ...state,
    machines: new Machines(state.machines.fields),
    ...(state.form === "kernel" && { supportVectors: toMatrix(state.supportVectors) }),
    ...(intervals?.difficulty && { intervals: { ...intervals, difficulty: withClasses(intervals.difficulty) } }),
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
