// Transformers that turn a kernel into features, so that a linear solver gives a non-linear model.

import type { Kernel } from "@svm/kernels";
import { nystroemFactor, type StationaryKernel } from "@svm/kernels/internal";
import { type Matrix, Random, range, toSampleWeights } from "@svm/linalg";
import { checkOptions, either, LIST, OBJECT, oneOf } from "@svm/linalg/internal";
import {
  frozenCopy,
  KERNEL_DEFAULTS,
  type KernelEstimatorOptions,
  type KernelSpec,
  kernelRules,
} from "../estimators/options.js";
import { type Rows, toTrainingMatrix } from "../models/input.js";
import { resolveGamma } from "../training/gamma.js";
import { completeKernel } from "../training/kernel.js";
import { COMPONENTS, FeatureMap } from "./feature-map.js";
import { scaleWarnings } from "./scale-warnings.js";
import { Transformer, type TransformerFitOptions } from "./step.js";

/** For `Nystroem`. */
export interface NystroemOptions extends Pick<KernelEstimatorOptions, "gamma" | "degree" | "coef0" | "seed"> {
  /** "rbf" unless given. */
  readonly kernel?: KernelSpec;
  /** The number of features. 100 unless given. */
  readonly components?: number;
}

/** For `RandomFourierFeatures`. */
export interface RandomFourierFeaturesOptions extends Pick<NystroemOptions, "gamma" | "components" | "seed"> {
  /** "rbf" unless given. */
  readonly kernel?: StationaryKernel["type"];
}

function checkInput(X: Rows, options: TransformerFitOptions): [Matrix, Float64Array] {
  const { sampleWeight } = checkOptions("A transformer's fit", options, { sampleWeight: LIST });
  const rows = toTrainingMatrix(X);
  return [rows, toSampleWeights(sampleWeight, rows.rows)];
}

/** Features from the kernel against a random sample of the training rows. For as many features, it beats random ones. */
export class Nystroem extends Transformer {
  readonly name = "Nystroem";
  readonly options: Required<NystroemOptions>;

  constructor(options: NystroemOptions = {}) {
    super();
    const { gamma, degree, coef0, seed } = kernelRules();
    const kernel = either(oneOf("rbf", "linear", "poly", "laplacian", "exponential"), OBJECT);
    const given = checkOptions("Nystroem", options, { kernel, gamma, degree, coef0, components: COMPONENTS, seed });
    this.options = frozenCopy({
      kernel: "rbf",
      gamma: "scale",
      degree: KERNEL_DEFAULTS.degree,
      coef0: 0,
      components: 100,
      seed: 0,
      ...given,
    });
    completeKernel(this.options.kernel, this.options, () => 1);
    Object.freeze(this);
  }

  /** With fewer rows than `components`, every row is a landmark and the kernel is exact on them. */
  fit(X: Rows, options: TransformerFitOptions = {}): FeatureMap {
    const [rows, weights] = checkInput(X, options);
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

/** Features from random waves. They keep nothing of the training rows. */
export class RandomFourierFeatures extends Transformer {
  readonly name = "RandomFourierFeatures";
  readonly options: Required<RandomFourierFeaturesOptions>;

  constructor(options: RandomFourierFeaturesOptions = {}) {
    super();
    const { gamma, seed } = kernelRules();
    const rules = { kernel: oneOf("rbf", "laplacian", "exponential"), gamma, components: COMPONENTS, seed };
    this.options = Object.freeze({
      kernel: "rbf",
      gamma: "scale",
      components: 100,
      seed: 0,
      ...checkOptions("RandomFourierFeatures", options, rules),
    });
    Object.freeze(this);
  }

  fit(X: Rows, options: TransformerFitOptions = {}): FeatureMap {
    const [rows, weights] = checkInput(X, options);
    const { kernel: type, gamma, components, seed } = this.options;
    const kernel = { type, gamma: resolveGamma(gamma, rows, weights) };
    return new FeatureMap({ type: "fourier", width: rows.cols, kernel, components, seed }, scaleWarnings(rows));
  }
}
