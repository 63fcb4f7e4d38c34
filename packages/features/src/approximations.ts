// Transformers that turn a kernel into features, so that a linear solver gives a non-linear model.

import type { Kernel, KernelSpec } from "@svm/kernels";
import { completeKernel, nystroemFactor, resolveGamma, type StationaryKernel } from "@svm/kernels/internal";
import { Random, range, withDefaults } from "@svm/linalg";
import { FeatureMap } from "./feature-map.js";
import type { Rows } from "./input.js";
import { checkFitInput, fourierRules, nystroemRules } from "./options.js";
import { scaleWarnings } from "./scale-warnings.js";
import { Transformer, type TransformerFitOptions } from "./step.js";

/** For `Nystroem`. */
export interface NystroemOptions {
  /** "rbf" unless given. */
  readonly kernel?: KernelSpec;
  /** "scale" (the default) is 1 / (columns × the variance of all entries), and "auto" is 1 / columns. */
  readonly gamma?: number | "scale" | "auto";
  /** Of the "poly" kernel. 3 unless given. */
  readonly degree?: number;
  /** Of the "poly" kernel. 0 unless given. */
  readonly coef0?: number;
  /** The number of features. 100 unless given. */
  readonly components?: number;
  /** For the random choices. 0 unless given. */
  readonly seed?: number;
}

/** For `RandomFourierFeatures`. */
export interface RandomFourierFeaturesOptions extends Pick<NystroemOptions, "gamma" | "components" | "seed"> {
  /** "rbf" unless given. */
  readonly kernel?: StationaryKernel["type"];
}

/** The Nyström method: features from the kernel between a row and a random sample of the training rows. */
export class Nystroem extends Transformer {
  readonly name = "Nystroem";
  readonly options: Required<NystroemOptions>;

  constructor(options: NystroemOptions = {}) {
    super();
    const defaults = { kernel: "rbf", gamma: "scale", degree: 3, coef0: 0, components: 100, seed: 0 } as const;
    this.options = withDefaults(this.name, options, nystroemRules(), defaults);
    completeKernel(this.options.kernel, this.options, () => 1);
    Object.freeze(this);
  }

  /** With fewer rows than `components`, every row is a landmark and the kernel is exact on them. */
  fit(X: Rows, options: TransformerFitOptions = {}): FeatureMap {
    const [rows, weights] = checkFitInput(X, options);
    const { components, gamma, seed } = this.options;
    const kernel: Kernel = completeKernel(this.options.kernel, this.options, () => resolveGamma(gamma, rows, weights));
    const candidates = new Random(seed).shuffle(range(rows.rows).filter((row) => weights[row] > 0));
    const landmarks = rows.selectRows(candidates.slice(0, components).sort());
    return new FeatureMap(
      { type: "nystroem", width: rows.cols, kernel, landmarks, factor: nystroemFactor(kernel, landmarks) },
      scaleWarnings(rows),
    );
  }
}

/** Rahimi and Recht's features: sinusoids of random frequencies. They store no training rows. */
export class RandomFourierFeatures extends Transformer {
  readonly name = "RandomFourierFeatures";
  readonly options: Required<RandomFourierFeaturesOptions>;

  constructor(options: RandomFourierFeaturesOptions = {}) {
    super();
    const defaults = { kernel: "rbf", gamma: "scale", components: 100, seed: 0 } as const;
    this.options = withDefaults(this.name, options, fourierRules(), defaults);
    Object.freeze(this);
  }

  fit(X: Rows, options: TransformerFitOptions = {}): FeatureMap {
    const [rows, weights] = checkFitInput(X, options);
    const { kernel: type, gamma, components, seed } = this.options;
    const kernel = { type, gamma: resolveGamma(gamma, rows, weights) };
    return new FeatureMap({ type: "fourier", width: rows.cols, kernel, components, seed }, scaleWarnings(rows));
  }
}
