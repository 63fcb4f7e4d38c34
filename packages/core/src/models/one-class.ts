import { BareOneClassModel } from "./bare-one-class.js";
import { type ContributionOptions, type Contributions, contributionsOf } from "./contributions.js";
import type { Rows } from "./input.js";
import { type AsyncPredictOptions, withDecisions } from "./predict-async.js";

/** A fitted region that holds most of the training rows. */
export class OneClassModel extends BareOneClassModel {
  /** `predict`, on a `gpu` if one is given. */
  predictAsync(X: Rows, options: AsyncPredictOptions = {}): Promise<(1 | -1)[]> {
    return withDecisions(this, X, options, (model) => model.predict(X));
  }

  /** For the linear kernel: what each column adds to each decision. They sum to the decision less the intercept. */
  contributions(X: Rows, options: ContributionOptions = {}): Contributions[] {
    return contributionsOf(this, X, options);
  }
}
