import { BareRegressor } from "./bare-regressor.js";
import { type ContributionOptions, type Contributions, contributionsOf } from "./contributions.js";
import type { Rows } from "./input.js";
import { type AsyncPredictOptions, withDecisions } from "./predict-async.js";

/** A fitted support vector regression. */
export class Regressor extends BareRegressor {
  /** `predict`, on a `gpu` if one is given. */
  predictAsync(X: Rows, options: AsyncPredictOptions = {}): Promise<number[]> {
    return withDecisions(this, X, options, (model) => model.predict(X));
  }

  /** For the linear kernel: what each column adds to each prediction. They sum to the prediction less the intercept. */
  contributions(X: Rows, options: ContributionOptions = {}): Contributions[] {
    return contributionsOf(this, X, options);
  }
}
