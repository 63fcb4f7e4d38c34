import { type MatrixLike, SvmError } from "@svm/linalg";
import { describe } from "@svm/linalg/internal";
import { internalsOf } from "../models/kernel-model.js";
import { type AnyState, createModel, type Model } from "../models/model.js";
import { withWarnings } from "../models/report.js";
import type { Transformer } from "../preprocessing/scalers.js";
import { Scaling } from "../preprocessing/scaling.js";
import { Estimator } from "./estimator.js";
import { checkFitOptions, type FitOptions, optionsAmong } from "./options.js";

/**
 * Transformers followed by an estimator. Its model is the estimator's, with the fitted steps built in: every method
 * takes raw rows, and saving keeps the steps.
 */
export class Pipeline<Last extends Estimator = Estimator> extends Estimator {
  readonly steps: readonly [...Transformer[], Last];
  /** Takes and returns what the last step's `fit` does. */
  readonly fit: Last["fit"];

  constructor(steps: readonly [...Transformer[], Last]) {
    super();
    checkSteps(steps);
    this.steps = Object.freeze([...steps] as const);
    this.fit = ((X: MatrixLike, y: ArrayLike<number>, options?: FitOptions) => this.#fit(X, y, options)) as Last["fit"];
    Object.freeze(this);
  }

  #fit(X: MatrixLike, y: ArrayLike<number>, options: FitOptions | undefined): Model {
    const fitted: Scaling[] = [];
    const { sampleWeight } = checkFitOptions(optionsAmong(y, options));
    let rows = X;
    for (const transformer of this.steps.slice(0, -1) as Transformer[]) {
      const step = transformer.fit(rows, { sampleWeight });
      if (!(step instanceof Scaling)) throw refuse(`step ${fitted.length} is not one of this package's transformers`);
      fitted.push(step);
      rows = step.transform(rows);
    }
    const { state, pool } = internalsOf<AnyState>((this.steps.at(-1) as Last).fit(rows, y, options));
    // What a scaler leaves uneven is an outlier's doing, and scaling again would not help.
    const warnings = state.report.warnings.filter(({ code }) => fitted.length === 0 || code !== "UNSCALED_FEATURES");
    const report = withWarnings(
      { ...state.report, warnings },
      fitted.flatMap((step) => step.warnings),
    );
    return createModel({ ...state, steps: [...fitted, ...state.steps], report }, pool);
  }
}

function refuse(problem: string): SvmError {
  return new SvmError(
    "INVALID_OPTION",
    `Pipeline: ${problem}. Write it like new Pipeline([new StandardScaler(), new SVC()]).`,
  );
}

function checkSteps(steps: unknown): void {
  if (!Array.isArray(steps)) throw refuse(`the steps must be an array, got ${describe(steps)}`);
  if (!(steps.at(-1) instanceof Estimator)) throw refuse("the last step must be an estimator");
  const bad = steps.slice(0, -1).findIndex((step) => step instanceof Estimator || typeof step?.fit !== "function");
  if (bad >= 0) throw refuse(`step ${bad} must be a transformer`);
}
