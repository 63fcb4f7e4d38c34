import type { Kernel } from "@svm/kernels";
import {
  checkFinite,
  fourierMap,
  isWorthWorkers,
  nystroemMap,
  type Runtime,
  type RuntimeSource,
  type StationaryKernel,
} from "@svm/kernels/internal";
import type { DenseMatrix, Matrix, Warning } from "@svm/linalg";
import { copyData } from "@svm/linalg/internal";
import { type Rows, toFittedWidth } from "./input.js";
import { Step } from "./step.js";

export type FeatureMapState =
  | {
      readonly type: "nystroem";
      readonly width: number;
      readonly kernel: Kernel;
      readonly landmarks: Matrix;
      readonly factor: Float64Array;
    }
  | {
      readonly type: "fourier";
      readonly width: number;
      readonly kernel: StationaryKernel;
      readonly components: number;
      readonly seed: number;
    };

/** A fitted map to features whose dot products approximate a kernel. */
export class FeatureMap extends Step {
  readonly warnings: readonly Warning[];
  readonly inputWidth: number;
  readonly outputWidth: number;
  readonly #state: FeatureMapState;
  readonly #map: (X: Matrix, runtime?: Runtime) => DenseMatrix;

  constructor(state: FeatureMapState, warnings: readonly Warning[]) {
    super();
    this.warnings = Object.freeze(warnings);
    this.inputWidth = state.width;
    this.outputWidth = state.type === "nystroem" ? state.landmarks.rows : state.components;
    this.#state = state;
    this.#map =
      state.type === "nystroem"
        ? nystroemMap(state.kernel, state.landmarks, state.factor)
        : fourierMap(state.kernel, state.components, state.seed);
    Object.freeze(this);
  }

  transform(X: Rows, runtime?: RuntimeSource): DenseMatrix {
    const rows = toFittedWidth(X, this.inputWidth);
    const features = this.#map(rows, runtime?.(isWorthWorkers(rows.rows, this.outputWidth, this.outputWidth)));
    checkFinite(features.data, features.cols);
    return features;
  }

  toJSON(): Record<string, unknown> {
    const state = this.#state;
    const common = { ...state, kernel: copyData(state.kernel) };
    return state.type === "fourier"
      ? common
      : { ...common, landmarks: state.landmarks.toJSON(), factor: Array.from(state.factor) };
  }
}
