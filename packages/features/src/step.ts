import type { RuntimeSource } from "@svm/kernels/internal";
import type { Matrix, Warning } from "@svm/linalg";
import type { Feature } from "./feature.js";
import type { Rows } from "./input.js";
import type { TableColumn } from "./table-columns.js";

/** The last argument of a transformer's `fit`. */
export interface TransformerFitOptions {
  /** A weight ≥ 0 for each row. A row of weight 0 is left out. */
  readonly sampleWeight?: ArrayLike<number>;
}

/** A pipeline step before the estimator. Only the built-in ones can be saved and sent to a worker, so no other is accepted. */
export abstract class Transformer {
  /** It makes any other object of this shape a type error. */
  declare protected readonly isBuiltIn: true;
  abstract readonly name: string;
  abstract readonly options: object;
  abstract fit(X: Rows, options?: TransformerFitOptions): Step;
  /** `fit`, and then `transform` of the same rows. Only a transformer that does both faster together has it. */
  fitTransform?(X: Rows, options?: TransformerFitOptions): { step: Step; rows: Matrix };
}

/** A fitted transformer. */
export abstract class Step {
  /** Of a `TableEncoder`. */
  declare readonly table?: readonly TableColumn[];
  abstract readonly warnings: readonly Warning[];
  abstract readonly inputWidth: number;
  abstract readonly outputWidth: number;
  /** What an output column stands for. Only a step that takes objects or text has it. */
  featureAt?(column: number): Feature;
  /** `@svm/core` supplies the runtime. */
  abstract transform(X: Rows, runtime?: RuntimeSource): Matrix;
  abstract toJSON(): Record<string, unknown>;
}
