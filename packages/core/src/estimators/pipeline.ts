import { type MatrixLike, SvmError } from "@svm/linalg";
import { describe } from "@svm/linalg/internal";
import { internalsOf } from "../models/fitted-model.js";
import { type AnyState, createModel, type Model } from "../models/model.js";
import type { Warning } from "../models/report.js";
import { poolOf } from "../parallel/pool.js";
import { Step, type Transformer } from "../preprocessing/step.js";
import { Estimator } from "./estimator.js";
import { checkFitOptions, type FitOptions, optionsAmong } from "./options.js";

/**
 * Transformers followed by an estimator. Its model is the estimator's, with the fitted steps built in: every method
 * takes raw rows, and saving keeps the steps.
 */
export class Pipeline<Last extends Estimator = Estimator> extends Estimator {
  /** Those of the last step. */
  readonly options: Last["options"];
  readonly steps: readonly [...Transformer[], Last];
  /** Takes and returns what the last step's `fit` does. */
  readonly fit: Last["fit"];

  constructor(steps: readonly [...Transformer[], Last]) {
    super();
    checkSteps(steps);
    this.steps = Object.freeze([...steps] as const);
    this.options = (steps.at(-1) as Last).options;
    this.fit = ((X: MatrixLike, y: ArrayLike<number>, options?: FitOptions) => this.#fit(X, y, options)) as Last["fit"];
    Object.freeze(this);
  }

  #fit(X: MatrixLike, y: ArrayLike<number>, options: FitOptions | undefined): Model {
    const fitted: Step[] = [];
    const { sampleWeight } = checkFitOptions(optionsAmong(y, options));
    let rows = X;
    for (const transformer of this.steps.slice(0, -1) as Transformer[]) {
      const step = transformer.fit(rows, { sampleWeight });
      if (!(step instanceof Step)) throw refuse(`step ${fitted.length} is not one of this package's transformers`);
      fitted.push(step);
      rows = step.transform(rows, () => poolOf(this.options.threads));
    }
    const { state, pool } = internalsOf<AnyState>((this.steps.at(-1) as Last).fit(rows, y, options));
    // Only the first step sees the user's columns, so only it can tell whether they need scaling.
    const isRelevant = ({ code }: Warning, place: number): boolean => place === 0 || code !== "UNSCALED_FEATURES";
    const warnings = [...fitted, state.report].flatMap((stage, place) =>
      stage.warnings.filter((warning) => isRelevant(warning, place)),
    );
    const report = { ...state.report, warnings };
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
