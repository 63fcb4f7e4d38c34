import type { MatrixLike } from "@svm/linalg";
import type { Model } from "../models/model.js";
import type { FitOptions, RunOptions } from "./options.js";

/** Holds checked options and never changes. Each `fit` returns a new model. */
export abstract class Estimator {
  abstract readonly options: RunOptions;
  /** Each estimator narrows `y` and the model. */
  abstract readonly fit: (X: MatrixLike, y: ArrayLike<number>, options?: FitOptions) => Model;
}
