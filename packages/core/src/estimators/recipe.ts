import { SvmError } from "@svm/linalg";
import type { ModelKind } from "@svm/model/internal";
import { TRANSFORMERS } from "./transformers.js";

export interface RecipePart {
  readonly name: string;
  readonly options: Readonly<Record<string, unknown>>;
}

/** An estimator as data that a worker can be sent: any transformers, then the estimator itself. */
export type Recipe = readonly RecipePart[];

/** This part stands before the classifier that a `MultiLabel` holds. */
export const MULTI_LABEL = "MultiLabel";

/** An estimator or a transformer, as far as a recipe needs it. */
export interface Described {
  readonly name: string;
  readonly kind?: ModelKind;
  readonly options: object;
  readonly fit: unknown;
  readonly steps?: readonly Described[] | undefined;
}

export function recipeOf(estimator: Described): Recipe {
  // A worker builds each step again from its name, which would silently drop a subclass's own `fit`.
  const changed = estimator.steps
    ?.slice(0, -1)
    .find(({ name, fit }) => fit !== TRANSFORMERS[name as keyof typeof TRANSFORMERS]?.prototype.fit);
  if (changed) {
    throw new SvmError(
      "INVALID_OPTION",
      `A subclass of ${changed.name} cannot be sent to a worker. Apply it to X first, or use fit.`,
    );
  }
  const parts = (estimator.steps ?? [estimator]).map(
    ({ name, options }): RecipePart => ({ name, options: { ...options } }),
  );
  return estimator.kind === "multi-label" ? parts.toSpliced(-1, 0, { name: MULTI_LABEL, options: {} }) : parts;
}

/** The recipe with some of its estimator's options replaced. */
export function withOptions(recipe: Recipe, options: RecipePart["options"]): Recipe {
  return recipe.map((part, k) =>
    k < recipe.length - 1 ? part : { ...part, options: { ...part.options, ...options } },
  );
}

/** A function cannot be sent to another thread. */
export function holdsFunction(recipe: Recipe): boolean {
  return recipe.some(({ options }) => Object.values(options).some((value) => typeof value === "function"));
}
