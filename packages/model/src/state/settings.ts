import type { Label } from "@svm/metrics";

type Options = Readonly<Record<string, unknown>>;

/** How a model was made, which `refit` repeats. It is plain JSON, with "Infinity" for that number, and holds no row's value. */
export interface Settings {
  /** The name of the estimator's class. */
  readonly estimator: string;
  /** Its options, with those that a search chose. A function kernel, `threads` and `backend` are not kept. */
  readonly options: Options;
  /** The transformers in front of it. A learned kernel's weights are among the options of its `TableEncoder`. */
  readonly steps: readonly { readonly name: string; readonly options: Options }[];
  /** What the fit was given for each row, besides the row and its target. These lists are not kept. */
  readonly lists?: readonly ("sampleWeight" | "groups" | "orderBy" | "folds")[];
  /** Only from `trainModel`. */
  readonly training?: TrainingSettings;
}

/** The options of `trainModel` that outlast its search, with the columns that it found for them. */
export interface TrainingSettings {
  readonly target?: string;
  readonly group?: string | false;
  readonly weight?: string;
  readonly orderBy?: string | false;
  readonly positive?: Label;
  readonly floor?: number | false;
  readonly minRecall?: number;
  readonly minPrecision?: number;
  readonly minAccuracy?: number;
  /** Whether the threshold is where the two classes' mean F1 score is best, as a search puts it. */
  readonly balancesThreshold?: boolean;
  /** The estimator's options that are these multiples of the target's standard deviation. */
  readonly inTargetUnits?: Readonly<Record<string, number>>;
  readonly folds?: number;
  readonly seed?: number;
}

/** For a model whose threshold is set by hand. */
export function withoutThresholdRules(settings: Settings | undefined): Settings | undefined {
  if (!settings?.training) return settings;
  const { minRecall: _recall, minPrecision: _precision, balancesThreshold: _balances, ...training } = settings.training;
  return { ...settings, training };
}
