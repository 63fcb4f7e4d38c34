import type { Transformer } from "@svm/features";
import { describe, SvmError } from "@svm/linalg";
import { runSteps, type Steps } from "@svm/qp/internal";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions } from "../training/options.js";
import { type AsyncFits, Estimator, type Fits } from "./estimator.js";
import { fitWith } from "./fit-with.js";
import { checkFitOptions, optionsAmong } from "./options.js";
import { fitSteps, joinSteps, stagedWarmStart } from "./stages.js";
import { TRANSFORMERS } from "./transformers.js";

type Missing = null | undefined;

/**
 * Transformers followed by an estimator. Its model is the estimator's, with the fitted steps built in: every method
 * takes raw rows, and saving keeps the steps.
 */
export class Pipeline<Last extends Estimator = Estimator> extends Estimator {
  /** `name`, `kind` and `options` are those of the last step. */
  readonly name: Last["name"];
  readonly kind: Last["kind"];
  readonly options: Last["options"];
  /** A pipeline given as the last step is flattened into these. */
  override readonly steps: readonly [...Transformer[], Estimator];
  /** Takes and returns what the last step's `fit` does. After a `TableEncoder`, rows may lack their target. */
  readonly fit: Last["fit"] & Fits<Missing>[Last["kind"]];
  declare readonly fitAsync: Last["fitAsync"] & AsyncFits<Missing>[Last["kind"]];

  constructor(steps: readonly [...Transformer[], Last]) {
    super();
    const last = Array.isArray(steps) ? steps.at(-1) : undefined;
    this.steps = Object.freeze(
      checkSteps(last instanceof Estimator && last.steps ? [...steps.slice(0, -1), ...last.steps] : steps),
    );
    ({ name: this.name, kind: this.kind, options: this.options } = last as Last);
    this.fit = ((X: Rows, y: ArrayLike<Label>, options?: FitOptions) =>
      runSteps(this.internalFit(X, y, options))) as this["fit"];
    Object.freeze(this);
  }

  override *internalFit(
    rows: Rows,
    y: ArrayLike<Label>,
    given: FitOptions | undefined,
    session?: GpuSession,
  ): Steps<Model> {
    const options = checkFitOptions(optionsAmong(y, given));
    const estimator = this.steps.at(-1) as Estimator;
    const staged = fitSteps(this.steps.slice(0, -1) as Transformer[], estimator, {
      rows,
      y,
      sampleWeight: options.sampleWeight,
    });
    const warmStart = stagedWarmStart(staged, options.warmStart);
    return joinSteps(
      staged,
      yield* fitWith(session, estimator, staged.rows, staged.y, {
        ...options,
        sampleWeight: staged.sampleWeight,
        warmStart,
      }),
    );
  }
}

function refuse(problem: string): SvmError {
  return new SvmError(
    "INVALID_OPTION",
    `Pipeline: ${problem}. Write it like new Pipeline([new StandardScaler(), new SVC()]).`,
  );
}

function checkSteps(steps: unknown): [...Transformer[], Estimator] {
  if (!Array.isArray(steps)) throw refuse(`the steps must be an array, got ${describe(steps)}`);
  if (!(steps.at(-1) instanceof Estimator)) throw refuse("the last step must be an estimator");
  const bad = steps.slice(0, -1).findIndex((step) => !Object.values(TRANSFORMERS).some((Type) => step instanceof Type));
  if (bad >= 0)
    throw refuse(
      `step ${bad} must be a transformer: ${Object.keys(TRANSFORMERS).join(", ")}. Apply a step of your own to X first`,
    );
  const { TableEncoder, TextVectorizer } = TRANSFORMERS;
  const late = steps.slice(1).find((step) => step instanceof TableEncoder || step instanceof TextVectorizer);
  if (late) throw refuse(`a ${late.name} must come first`);
  return [...steps] as [...Transformer[], Estimator];
}
