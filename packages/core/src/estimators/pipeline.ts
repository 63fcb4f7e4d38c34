import type { Rows, Transformer } from "@svm/features";
import { TableEncoder } from "@svm/features";
import type { Targets } from "@svm/features/internal";
import { withoutMissingTargets } from "@svm/features/internal";
import { describe, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel } from "@svm/model";
import type { Steps } from "@svm/qp/internal";
import type { FoldSetting } from "../calibration/learner.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { FitOptions } from "../training/options.js";
import { type AsyncFits, Estimator, type Fits } from "./estimator.js";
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
  declare readonly fit: Last["fit"] & Fits<Missing>[Last["kind"]];
  declare readonly fitAsync: Last["fitAsync"] & AsyncFits<Missing>[Last["kind"]];

  constructor(steps: readonly [...Transformer[], Last]) {
    super();
    const last = Array.isArray(steps) ? steps.at(-1) : undefined;
    this.steps = Object.freeze(
      checkSteps(last instanceof Estimator && last.steps ? [...steps.slice(0, -1), ...last.steps] : steps),
    );
    const { name, kind, options } = last as Last;
    this.name = name;
    this.kind = kind;
    this.options = options;
    Object.freeze(this);
  }

  override *fitInSteps(rows: Rows, y: ArrayLike<Label>, options: FitOptions, runtime: FitRuntime): Steps<AnyModel> {
    const estimator = this.steps.at(-1) as Estimator;
    const transformers = this.steps.slice(0, -1) as Transformer[];
    const staged = fitSteps(transformers, estimator, { rows, y, sampleWeight: options.sampleWeight }, runtime);
    const own = {
      ...options,
      sampleWeight: staged.sampleWeight,
      warmStart: stagedWarmStart(staged, options.warmStart),
    };
    return joinSteps(staged, yield* estimator.fitInSteps(staged.rows, staged.y, own, runtime));
  }

  /** A table's column types are decided once, so that every fold has the same columns. Statistics are fitted per fold. */
  override forFolds(X: Rows, y: ArrayLike<unknown>, weights: Float64Array): FoldSetting<Estimator> {
    const [encoder, ...others] = this.steps;
    if (!(encoder instanceof TableEncoder)) return super.forFolds(X, y, weights);
    const targets = withoutMissingTargets(y, weights, encoder.options);
    const settled = withFixedColumnTypes(encoder, X, targets, this.kind === "one-class");
    return { ...targets, estimator: new Pipeline([settled, ...(others as [...Transformer[], Estimator])]) };
  }
}

function withFixedColumnTypes(
  encoder: TableEncoder,
  rows: Rows,
  { y, weights }: Targets,
  keepConstant: boolean,
): TableEncoder {
  const { table, spelling } = encoder.fit(rows, { sampleWeight: weights, y, keepConstant });
  const types = Object.fromEntries(table.flatMap(({ name, type }) => (type === "ignore" ? [] : [[name, type]])));
  const ignore = table.filter(({ type }) => type === "ignore").map(({ name }) => name);
  const optional = table.filter((column) => column.type !== "ignore" && column.optional).map(({ name }) => name);
  const dialect = { ...encoder.options.dialect, formats: spelling.formats };
  return new TableEncoder({ ...encoder.options, types, ignore, optional, dialect });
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
