import { withDefaults } from "@svm/linalg";
import type { Rows } from "./input.js";
import { checkFitInput } from "./options.js";
import { Transformer, type TransformerFitOptions } from "./step.js";
import { UnitScaling } from "./unit-scaling.js";

/** Scales each row to length 1, so that a dot product is a cosine. A row of zeros stays as it is. */
export class Normalizer extends Transformer {
  readonly name = "Normalizer";
  readonly options: Readonly<Record<never, never>>;

  constructor(options: Readonly<Record<string, never>> = {}) {
    super();
    this.options = withDefaults(this.name, options, {}, {});
    Object.freeze(this);
  }

  fit(X: Rows, options: TransformerFitOptions = {}): UnitScaling {
    return new UnitScaling(checkFitInput(X, options)[0].cols);
  }
}
