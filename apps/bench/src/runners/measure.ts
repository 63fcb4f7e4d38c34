import { type Estimator, LinearSVC, type Matrix, SVC, SVR } from "@svm/core";
import { median, qualityOf, timed } from "../statistics.js";
import type { Problem, Reply } from "../trial.js";

type Rows = { readonly X: Matrix; readonly y: ArrayLike<number> };

export function estimatorOf({ estimator, options }: Pick<Problem, "estimator" | "options">): Estimator {
  return new { SVC, SVR, LinearSVC }[estimator](options);
}

export async function fitAndPredict(
  problem: Pick<Problem, "estimator" | "options">,
  train: Rows,
  test: Rows,
  method: "fit" | "fitAsync",
): Promise<Partial<Reply>> {
  const started = performance.now();
  const model = await estimatorOf(problem)[method](train.X, train.y);
  const fit = (performance.now() - started) / 1000;
  const [predicted, predict] = timed(() => model.predict(test.X));
  const { dualObjective, converged } = model.report;
  return {
    fit,
    predict,
    ...(problem.estimator === "LinearSVC" && {
      again: median(Array.from({ length: 5 }, () => timed(() => model.predict(test.X))[1])),
    }),
    quality: qualityOf(problem.estimator, predicted, test.y),
    objective: dualObjective ?? NaN,
    converged,
  };
}
